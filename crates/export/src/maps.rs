//! The derived maps as files, and as the texture inside a .glb. None of it needs a GPU.

use std::path::Path;

use glam::{DAffine2, DVec2, Vec3};
use rayon::prelude::*;
use tarnfall_cartography::{Lamp, hillshade};
use tarnfall_formats::{
    Drape, HeightFormat, Picture, PictureSize, write_exr_rows, write_heights, write_picture,
    write_png_rows,
};
use tarnfall_landscape::{ColorMap, Flat, Lighting, Material, Texture, srgb};
use tarnfall_terrain::{Grid, Heightfield, Map, Sunbeam, Surface, Survey, Window};

use super::strips::{derive, strips};
use crate::Result;
use crate::options::MapKind;
use tarnfall_scene::Scene;
use tarnfall_scene::memory;
use tarnfall_scene::store::ExportSource;
use tarnfall_scene::{Error, Problem};
use tarnfall_scene::{Reporter, Stage};

/// Every glTF viewer can load a texture this wide.
const MAX_TEXTURE_SIDE: u32 = 4096;

/// Derives one window of a map.
type Source<'a> = Box<dyn Fn(Window) -> Vec<Vec3> + Sync + 'a>;

#[derive(Clone, Copy)]
enum MapFormat {
    Png,
    Exr,
    GeoTiff,
}

impl MapFormat {
    fn of(path: &Path, extension: Option<&str>, kind: MapKind) -> Result<Self> {
        match extension {
            Some("png") => Ok(Self::Png),
            Some("exr") => Ok(Self::Exr),
            Some("tif")
                if !matches!(kind, MapKind::Normal | MapKind::Irradiance | MapKind::Composite) =>
            {
                Ok(Self::GeoTiff)
            }
            _ => {
                let expected =
                    "a map must end in .png or .exr; one with a single channel may be a .tif";
                Err(Problem::Format { path: path.to_owned(), expected: expected.into() })
            }
        }
    }
}

/// A map, with NaN where there is no ground.
struct Shown<'a> {
    source: Source<'a>,
    has_gaps: bool,
}

fn shown<'a>(
    kind: MapKind,
    format: MapFormat,
    scene: &'a Scene,
    reporter: &dyn Reporter,
) -> Result<Shown<'a>> {
    let (grid, mut source) = (whole_grid(scene)?, source(kind, format, scene, reporter)?);
    let is_light = matches!(
        kind,
        MapKind::Light
            | MapKind::Occlusion
            | MapKind::Irradiance
            | MapKind::Hillshade
            | MapKind::Multidirectional
    );
    let ground = is_light.then(|| scene.ground_with_voids()).transpose()?;
    let gapped = ground.filter(|ground| ground.has_holes());
    if let Some(ground) = gapped.clone() {
        source = Box::new(move |window| {
            let (mut values, heights) = (source(window), Survey::new(&ground).heights(window));
            let voids = values.iter_mut().zip(heights.texels()).filter(|(_, it)| it.is_nan());
            voids.for_each(|(value, _)| *value = Vec3::NAN);
            values
        });
    }
    let (landscape, has_gaps) =
        (scene.landscape(), gapped.is_some() || scene.landscape().clip.is_some());
    if landscape.clip.is_some() {
        source = Box::new(move |window| {
            let shown = landscape
                .places(window)
                .map(|place| landscape.shows((place - 0.5) * grid.extent()));
            source(window)
                .into_iter()
                .zip(shown)
                .map(|(value, shows)| if shows { value } else { Vec3::NAN })
                .collect()
        });
    }
    Ok(Shown { source, has_gaps })
}

/// What an `.exr` of that map would hold. One with a single channel has it three times.
pub fn derive_map(
    scene: &Scene,
    kind: MapKind,
    reporter: &dyn Reporter,
) -> Result<Map<Vec3>, Error> {
    scene.blueprint().blaming(|| {
        let scene = scene.as_measured()?;
        let grid = whole_grid(scene)?;
        Grid::require_room(grid.columns(), grid.rows())?;
        memory::require("mapping", grid, size_of::<Vec3>() as u64)?;
        let (whole, mut values) =
            (Window::whole(&grid, 0), Vec::with_capacity(grid.sample_count()));
        let source = shown(kind, MapFormat::Exr, scene, reporter)?.source;
        for strip in strips(whole) {
            Stage::Deriving.reach(reporter, values.len() as f64 / grid.sample_count() as f64)?;
            values.extend(derive(strip, &source));
        }
        Ok(Map::new(whole, values)?)
    })
}

/// One pixel for each sample.
/// `extension` is the usual one of the format that `path` asks for.
pub fn write(
    path: &Path,
    extension: Option<&str>,
    kind: MapKind,
    source: &ExportSource<'_>,
) -> Result<()> {
    let format = MapFormat::of(path, extension, kind)?;
    let outputs = source.blueprint().plan_outputs([path.to_owned()], source.reporter())?;
    outputs.write(path, |path| match kind {
        MapKind::Viewshed => crate::viewshed::write(path, extension, source),
        _ => write_as(path, format, kind, source.scene()?, source.reporter()),
    })?;
    match format {
        MapFormat::GeoTiff => Ok(()),
        MapFormat::Png | MapFormat::Exr => crate::credit::write_beside(path, source),
    }
}

fn write_as(
    path: &Path,
    format: MapFormat,
    kind: MapKind,
    scene: &Scene,
    reporter: &dyn Reporter,
) -> Result<()> {
    let grid = whole_grid(scene)?;
    let (Shown { source, has_gaps }, whole) =
        (shown(kind, format, scene, reporter)?, Window::whole(&grid, 0));
    let size = PictureSize { width: whole.size.x, height: whole.size.y };
    let (mut strips, mut done) = (strips(whole).map(|it| derive(it, &source)), 0);
    let mut next_strip = || {
        Stage::Deriving.reach(reporter, done as f64 / grid.sample_count() as f64)?;
        Ok::<_, Problem>(strips.next().inspect(|strip| done += strip.len()))
    };
    let bytes = |value: Vec3| match kind {
        MapKind::Irradiance | MapKind::Composite => {
            std::array::from_fn(|channel| srgb::encode(value)[channel])
        }
        MapKind::Normal => (value * 127.5 + 128.0).as_u8vec3().into(),
        _ => (value * 255.0 + 0.5).as_u8vec3().into(),
    };
    match format {
        MapFormat::Png if has_gaps => {
            memory::require("mapping", grid, size_of::<[u8; 4]>() as u64)?;
            let mut picture = Picture::from_fn(whole.size, |_| [0; 4]);
            let mut pixels = picture.pixels.iter_mut();
            while let Some(strip) = next_strip()? {
                for (value, pixel) in strip.into_iter().zip(&mut pixels).filter(|it| !it.0.is_nan())
                {
                    let [red, green, blue] = bytes(value);
                    *pixel = [red, green, blue, u8::MAX];
                }
            }
            Ok(write_picture(path, &picture)?)
        }
        MapFormat::Png => write_png_rows(path, size, || {
            Ok(next_strip()?.map(|strip| strip.into_par_iter().map(bytes).collect()))
        }),
        MapFormat::Exr => write_exr_rows(path, size, || Ok(next_strip()?.map(bytemuck::cast_vec))),
        MapFormat::GeoTiff => {
            Grid::require_room(grid.columns(), grid.rows())?;
            memory::require("mapping", grid, size_of::<f32>() as u64)?;
            let mut values = Vec::with_capacity(grid.sample_count());
            while let Some(strip) = next_strip()? {
                values.extend(strip.iter().map(|value| value.x));
            }
            let (field, mut metadata) = (Heightfield::new(grid, values)?, scene.height_metadata());
            metadata.nodata = None;
            Stage::Writing.run(reporter, |done| {
                write_heights(path, HeightFormat::GeoTiff, &field, &metadata, done).map(drop)
            })
        }
    }
}

pub fn whole_grid(scene: &Scene) -> Result<Grid> {
    let advice = "an endless terrain has no whole map, and is written only as a .tarn world; give it a `size` instead";
    let refusal = || Problem::Unsuited(advice.into());
    scene.ground().as_endless().is_none().then(|| scene.ground().grid()).ok_or_else(refusal)
}

pub fn mesh_texture(scene: &Scene) -> Result<Drape> {
    let (landscape, grid) = (scene.landscape(), whole_grid(scene)?);
    let (cells, unstained) =
        (grid.cells(), Some(&landscape.material).filter(|_| !landscape.has_stains()));
    let (image, to_texture);
    let color_map = unstained.and_then(Material::get::<ColorMap>);
    if let Some(map) = color_map.filter(|map| map.under.is_none()) {
        (image, to_texture) = (picture_of(&map.texture), map.to_texture);
    } else {
        let is_plain = unstained.is_some_and(|unstained| unstained.get::<Flat>().is_some());
        let side = if is_plain { 4 } else { MAX_TEXTURE_SIDE };
        let fitting = (f64::from(cells.max_element()) / f64::from(side - 1)).log2().ceil();
        // An image keeps its detail between the samples.
        let finest = color_map.map_or(0.0, |map| {
            let pixels =
                map.to_texture.transform_vector2(glam::DVec2::X) * map.texture.size().as_dvec2();
            (f64::from(cells.x) / pixels.length()).log2().round().clamp(-4.0, 0.0)
        });
        let window = Window::whole(&grid, fitting.max(finest) as i32);
        let source: Source<'_> = Box::new(|window| landscape.composite(window));
        let albedo = Vec::from_iter(strips(window).flat_map(|it| derive(it, &source)));
        image = Picture::from_fn(window.size, |at| {
            srgb::encode(albedo[(at.y * window.size.x + at.x) as usize])
        });
        let size = window.size.as_dvec2();
        to_texture = DAffine2::from_scale_angle_translation(
            cells.as_dvec2() / window.stride() / size,
            0.0,
            DVec2::splat(0.5) / size,
        );
    }
    let mut drape =
        Drape::new(image, cells + 1, None).map_err(|error| Problem::Unsuited(error.to_string()))?;
    drape.to_texture = to_texture;
    Ok(drape)
}

fn source<'a>(
    kind: MapKind,
    format: MapFormat,
    scene: &'a Scene,
    reporter: &dyn Reporter,
) -> Result<Source<'a>> {
    let (landscape, terrain) = (scene.landscape(), &*scene.landscape().terrain);
    let sun = scene.sun().at(0.0, 0.0);
    Ok(match kind {
        MapKind::Normal => {
            Box::new(|window| Survey::new(terrain).normals(window).texels().to_vec())
        }
        MapKind::Occlusion => Box::new(|window| {
            Survey::new(terrain).open_sky(window).mapped(Vec3::splat).texels().to_vec()
        }),
        MapKind::Light => {
            let beam =
                Sunbeam { to_sun: landscape.alignment.to_terrain(sun.direction()), ..sun.beam() };
            Box::new(move |window| {
                let shadows = Survey::new(terrain).penumbras(window, beam);
                shadows
                    .texels()
                    .iter()
                    .map(|texel| Vec3::splat(f32::from(texel.share()) / 255.0))
                    .collect()
            })
        }
        MapKind::Hillshade | MapKind::Multidirectional => {
            let lamp =
                Lamp { is_multidirectional: kind == MapKind::Multidirectional, ..scene.lamp() };
            Box::new(move |window| {
                hillshade(terrain, window, lamp).into_iter().map(Vec3::splat).collect()
            })
        }
        MapKind::Irradiance => {
            let lighting = Lighting::new(landscape, &sun, 0.0);
            Box::new(move |window| lighting.on_ground(landscape, window))
        }
        MapKind::Composite => Box::new(|window| landscape.composite(window)),
        MapKind::Viewshed => {
            let (seen, _) = ExportSource::of_scene(scene, reporter).viewshed()?;
            Box::new(move |Window { origin, size, .. }| {
                let sample = |index: u32| {
                    origin.as_uvec2() + glam::UVec2::new(index % size.x, index / size.x)
                };
                (0..size.element_product())
                    .map(|index| Vec3::splat(seen.contains(sample(index)).into()))
                    .collect()
            })
        }
        MapKind::Flow | MapKind::Sediment | MapKind::Scree | MapKind::Ice | MapKind::Hardness => {
            let maps = scene.erosion_maps(reporter)?;
            let measures = match kind {
                MapKind::Flow => maps.flow(),
                MapKind::Sediment => maps.sediment(),
                MapKind::Ice => maps.ice(),
                MapKind::Hardness => maps.hardness(),
                _ => maps.scree(),
            };
            if measures.is_empty() {
                let step = if kind == MapKind::Ice { "glacier" } else { "strata" };
                return Err(Problem::Unsuited(format!(
                    "this map needs a `{step}` step that has an effect"
                )));
            }
            // Floats hold the measures themselves.
            let values = match (format, kind) {
                (MapFormat::Png, MapKind::Flow) => maps
                    .flow_weights()?
                    .weights()
                    .iter()
                    .map(|&weight| f32::from(weight) / 255.0)
                    .collect(),
                (MapFormat::Png, _) if kind != MapKind::Hardness => {
                    let deposit = Deposit::of(measures);
                    let white = deposit.white;
                    reporter.note(&format!("the thickness is {white:.2} m × (level / 255)²"));
                    measures.iter().map(|&measure| deposit.shade(measure)).collect()
                }
                _ => measures.to_vec(),
            };
            let columns = maps.grid().columns() as usize;
            Box::new(move |Window { origin, size, .. }| {
                let rows = values.chunks(columns).skip(origin.y as usize).take(size.y as usize);
                let values = rows.flat_map(|row| &row[origin.x as usize..][..size.x as usize]);
                values.copied().map(Vec3::splat).collect()
            })
        }
    })
}

/// Shows a thickness that is mostly little or nothing, and here and there very much.
#[derive(Clone, Copy)]
pub struct Deposit {
    /// Metres that are white: all but the thickest hundredth of the deposit is darker.
    pub white: f32,
}

impl Deposit {
    pub fn of(metres: &[f32]) -> Self {
        let mut laid = Vec::from_iter(metres.iter().copied().filter(|&metre| metre > 0.0));
        let place = laid.len() * 99 / 100;
        let top = (!laid.is_empty()).then(|| *laid.select_nth_unstable_by(place, f32::total_cmp).1);
        Self { white: top.unwrap_or(1.0) }
    }

    /// From 0 to 1: the square root of its share of white.
    pub fn shade(self, metres: f32) -> f32 {
        (metres / self.white).clamp(0.0, 1.0).sqrt()
    }
}

pub fn picture_of(texture: &Texture) -> Picture {
    let size = texture.size();
    Picture::from_fn(size, |at| texture.pixels()[at.y as usize * size.x as usize + at.x as usize])
}
