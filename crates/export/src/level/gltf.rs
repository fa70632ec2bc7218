//! One tile as a glTF scene: the ground with its normal map, the water, and all that stands there.

use glam::{DVec2, UVec2, Vec2, Vec3};
use tarnfall_formats::{Glb, GlbMaterial, GlbPart, Picture, Pose, Wrap};
use tarnfall_landscape::Instance;
use tarnfall_terrain::{Grid, Heightfield, Mesh, Window};

use super::folder::Folder;
use super::ground::TileInputs;
use super::manifest::TileFiles;
use super::models::Textures;
use super::{Engine, waters};
use crate::MeshOptions;
use crate::Result;
use crate::formats::instances::standing;
use crate::formats::meshes;
use crate::strips::{derive, strips};
use tarnfall_scene::Problem;
use tarnfall_scene::Reporter;

/// Of ground that is one tile, if no limit is given.
const USUAL_TRIANGLES: u32 = 1_000_000;
/// Instances of a tile that get a node each, which any reader shows. More need an extension.
const MOST_NODES: usize = 200_000;

pub fn write(
    folder: &mut Folder<'_>,
    ground: &TileInputs<'_>,
    files: &TileFiles,
    limits: MeshOptions,
    credit: Option<&str>,
    reporter: &dyn Reporter,
) -> Result<()> {
    let Some(name) = &files.mesh else { return Ok(()) };
    let window = ground.heights.window_of(files.tile.into());
    let min = ground.heights.position_of(window.origin);
    let max = ground.heights.position_of(window.origin + window.size.as_ivec2() - 1);
    let mesh = mesh(ground, window, limits, reporter)?;
    let mut glb = Glb::default();
    glb.set_credit(credit);
    if let Some(mesh) = &mesh {
        let part = surface(&mut glb, ground, mesh, ground.maps.window_of(files.tile.into()))?;
        let mesh = glb.mesh("terrain", [part]);
        glb.place("terrain", mesh, None);
    }
    // The first tile holds all the water, which is little.
    if files.tile == [0, 0] {
        waters::place(&mut glb, &ground.water);
    }
    plant(&mut glb, ground, [min, max], reporter)?;
    folder.stage(name, |path| glb.write(path))
}

/// `None` if it is all a hole. Tiles keep every sample, so that they meet.
fn mesh(
    ground: &TileInputs<'_>,
    window: Window,
    mut limits: MeshOptions,
    reporter: &dyn Reporter,
) -> Result<Option<Mesh>> {
    let heights = strips(window).flat_map(|it| derive(it, |it| ground.shown_heights(it)));
    let grid = Grid::new(window.size.x, window.size.y, ground.heights.cell_size())?;
    let field = Heightfield::new(grid, heights.collect())?;
    if field.whole_cells() == 0 {
        return Ok(None);
    }
    if ground.heights.tile_counts() != UVec2::ONE {
        limits = MeshOptions::default();
    } else if limits.max_error.is_none() && grid.sample_count() > USUAL_TRIANGLES as usize / 2 {
        limits.max_triangles.get_or_insert(USUAL_TRIANGLES);
    }
    let mut mesh = meshes::fit(&field, limits, reporter)?.mesh;
    let cells = grid.cells().as_vec2();
    for (position, uv) in mesh.positions.iter_mut().zip(&mesh.uvs) {
        let at = ground.heights.position_of(window.origin + (uv * cells).round().as_ivec2());
        (position.x, position.z) = at.as_vec2().into();
    }
    Ok(Some(mesh))
}

/// `maps` is the tile's window of those.
fn surface<'a>(
    glb: &mut Glb<'a>,
    ground: &TileInputs<'_>,
    mesh: &'a Mesh,
    maps: Window,
) -> Result<GlbPart<'a>> {
    let colors = Vec::from_iter(
        strips(maps).flat_map(|strip| derive(strip, |block| ground.colors(&ground.maps, block))),
    );
    let normals = Vec::from_iter(
        strips(maps).flat_map(|strip| derive(strip, |block| ground.normals(&ground.maps, block))),
    );
    let smooth = smooth_normals(mesh, maps.size);
    let mut texture = |pixel: &(dyn Fn(usize) -> [u8; 4] + Sync)| {
        let picture = Picture::from_fn(maps.size, |at| pixel((at.y * maps.size.x + at.x) as usize));
        glb.texture(&picture, [Wrap::Clamp; 2], false)
            .map_err(|error| Problem::Unsuited(error.to_string()))
    };
    let mut material = GlbMaterial::default();
    material.name = Some("ground".into());
    material.texture = Some(texture(&|at| colors[at])?);
    material.normal_map = Some(texture(&|at| {
        let (up, fine) = (smooth[at].normalize_or(normals[at]), normals[at]);
        let axes = [tangent(up), up.cross(tangent(up)), up];
        let [red, green, blue] = Engine::Gltf.normal_bytes(axes.map(|it| it.dot(fine)).into());
        [red, green, blue, u8::MAX]
    })?);
    let (size, mut part) = (maps.size.as_vec2(), GlbPart::of(mesh));
    part.uvs = mesh.uvs.iter().map(|uv| (uv * (size - 1.0) + 0.5) / size).collect();
    part.tangents = mesh.normals.iter().map(|&normal| tangent(normal).extend(1.0)).collect();
    part.material = material;
    Ok(part)
}

/// Eastwards along ground of this `normal`.
fn tangent(normal: Vec3) -> Vec3 {
    Vec3::new(normal.y, -normal.x, 0.0).normalize_or(Vec3::X)
}

/// The vertices' normals as they are interpolated at each texel of a map, or zero off the mesh.
fn smooth_normals(mesh: &Mesh, size: UVec2) -> Vec<Vec3> {
    let mut normals = vec![Vec3::ZERO; size.element_product() as usize];
    for corners in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|it| mesh.uvs[it as usize] * (size - 1).as_vec2());
        let (first, last) = (a.min(b).min(c).ceil().as_uvec2(), a.max(b).max(c).as_uvec2());
        let area = (b - a).perp_dot(c - a);
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            let [a, b, c] = [a, b, c].map(|it| it - Vec2::new(x as f32, y as f32));
            let shares = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
            if shares.min_element() > -1e-3 {
                let own = glam::Mat3::from_cols_array_2d(
                    &corners.map(|it| mesh.normals[it as usize].into()),
                );
                normals[(y * size.x + x) as usize] = own * shares;
            }
        }
    }
    normals
}

/// With what stands from `min` up to `max`.
fn plant(
    glb: &mut Glb<'_>,
    ground: &TileInputs<'_>,
    corners: [DVec2; 2],
    reporter: &dyn Reporter,
) -> Result<()> {
    let (groups, mut textures) = (standing(ground.landscape, corners), Textures::default());
    let count: usize = groups.iter().map(|group| group.instances.len()).sum();
    if count > MOST_NODES {
        reporter.note(&format!(
            "{count} instances in one file need EXT_mesh_gpu_instancing, which Godot and Bevy ignore; give a --tile-size"
        ));
    }
    for group in groups {
        let name = ground.names.get(group.model.name());
        let mesh = textures.mesh(glb, &name, &group.model.shapes()[group.shape].levels[0])?;
        let poses = Vec::from_iter(group.instances.iter().map(pose));
        if count > MOST_NODES {
            glb.scatter(&name, mesh, &poses);
        } else {
            poses.into_iter().for_each(|pose| glb.place(&name, mesh, Some(pose)));
        }
    }
    Ok(())
}

pub fn pose(instance: &Instance) -> Pose {
    Pose {
        position: instance.position.as_vec3() - Vec3::Y * instance.sunk,
        rotation: instance.orientation(),
        scale: instance.scale,
    }
}
