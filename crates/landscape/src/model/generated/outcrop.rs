//! Outcrops: beds of jointed blocks, stacked so that each stands out or is cut back.

use std::f32::consts::TAU;
use std::sync::Arc;

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::{Chance, level};
use crate::patterns::ground_images;
use crate::{DetailMap, Finish, GroundKind, Level, Mipmaps, Part, Shape, Texture, Vertex, Wrap};

/// Its mean albedo.
pub const COLOR: Vec3 = Vec3::splat(0.19);
/// Metres across one repeat of its texture.
const REPEAT: f32 = 6.0;
/// Metres from its origin down to its foot, which stays inside a steep face.
const ROOT: f32 = 6.5;
/// Metres by which its far form misses the bulge of a block.
const BULGE: f32 = 0.3;

/// A prism whose upper edges have weathered away.
struct Block {
    /// Clockwise from above: round its top, round its widest part, and round its foot.
    rings: [Vec<Vec3>; 3],
    thickness: f32,
    tone: f32,
}

pub fn shapes(random: &mut Rng) -> Vec<Shape> {
    let images = ground_images(GroundKind::Rock);
    // Its blocks shade one another, which would leave it darker than its cliff.
    let color = (1.3 * COLOR / images.mean().truncate()).extend(1.0);
    let normals =
        images.normal_height.pixels().iter().map(|&[right, up, ..]| [right, up, 240, 255]);
    let normals = Texture::new(images.normal_height.size(), normals.collect()).ok();
    let normal_map = normals.map(|own| DetailMap {
        texture: Arc::new(Mipmaps::of_values(own)),
        wrap: [Wrap::Repeat; 2],
        strength: 1.0,
    });
    let texture = Some(Arc::new(Mipmaps::new(images.albedo_specular, 0.0)));
    let finish =
        Arc::new(Finish { color, texture, normal_map, roughness: 0.85, ..Finish::default() });
    let shape = |(radius, top): (f32, f32)| {
        let blocks = stack(random, radius, top);
        let form = |(is_near, error): (bool, f32)| {
            let mut part = Part::of(&finish);
            blocks.iter().for_each(|block| block.add_to(&mut part, is_near));
            Level { parts: vec![part], error }
        };
        Shape::new([(true, 0.0), (false, BULGE)].map(form).into())
    };
    [(4.6, 1.2), (3.8, 2.2), (5.4, 0.5), (4.3, 1.6)].map(shape).into()
}

/// Joints run through all the beds, so the blocks stand in columns. Each ends at its own height.
fn stack(random: &mut Rng, radius: f32, top: f32) -> Vec<Block> {
    let dip = vec2(random.between(-0.25, 0.25), random.between(-0.25, 0.25));
    let mut beds = vec![(-ROOT, 1.0)];
    while let Some(&(height, _)) = beds.last().filter(|bed| bed.0 < top) {
        beds.push((height + 0.6 + 2.0 * random.f32().powi(2), random.between(0.8, 1.1)));
    }
    let mut blocks = Vec::new();
    for column in 0..5 {
        let middle = level(TAU * column as f32 / 4.0)
            * radius
            * if column == 4 { 0.0 } else { random.between(0.35, 0.6) };
        let start = random.between(0.0, 0.7);
        let outline = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(|corner: f32| {
            level(start + TAU * (corner + random.between(-0.3, 0.3)) / 6.0)
                * radius
                * random.between(0.42, 0.62)
        });
        let count = beds.len() - 1 - if column == 4 { 0 } else { random.usize(..3) };
        for pair in beds.windows(2).take(count) {
            let ((foot, _), (height, girth)) = (pair[0], pair[1]);
            // It narrows towards its foot too, which would overhang a steep face.
            let taper = 1.0
                - 0.3 * (height / top).clamp(0.0, 1.0)
                - 0.55 * (height.min(0.0) / ROOT).powi(2);
            let (centre, thickness) = (taper * middle, height - foot + 0.9);
            // The range of a ring's widths, and its depth below the top, as shares of the block's.
            let rings = [(0.4, 0.8, 0.0), (0.8, 1.15, 0.45), (0.85, 1.1, 1.0)].map(
                |(least, most, depth)| {
                    let corner = |corner: &Vec3| {
                        let at = centre + *corner * girth * taper * random.between(least, most);
                        let depth = thickness * (depth + random.between(-0.16, 0.16));
                        at.with_y(height + dip.dot(at.xz()) - depth)
                    };
                    outline.iter().map(corner).collect()
                },
            );
            blocks.push(Block { rings, thickness, tone: random.between(0.88, 1.0) });
        }
    }
    blocks
}

impl Block {
    fn add_to(&self, part: &mut Part, is_near: bool) {
        let [top, waist, foot] = &self.rings;
        let mean = |ring: &[Vec3]| ring.iter().sum::<Vec3>() / ring.len() as f32;
        let summit = vec![mean(top) + 0.15 * Vec3::Y; top.len()];
        let base = vec![mean(foot) - 0.5 * self.thickness * Vec3::Y; top.len()];
        let rings =
            if is_near { &[&summit, top, waist, foot, &base][..] } else { &[&summit, top, foot] };
        for pair in rings.windows(2) {
            for first in 0..top.len() {
                let next = (first + 1) % top.len();
                self.add_face(
                    part,
                    [pair[0][first], pair[0][next], pair[1][first], pair[1][next]],
                    mean(foot),
                );
            }
        }
    }

    /// The upper two corners come first.
    fn add_face(&self, part: &mut Part, corners: [Vec3; 4], foot: Vec3) {
        let normal = (corners[3] - corners[0]).cross(corners[2] - corners[1]).normalize_or(Vec3::Y);
        let across = Vec3::Y.cross(normal).normalize_or(Vec3::X);
        let vertex = |at: Vec3| {
            let uv = Vec2::new(at.dot(across), at.dot(across.cross(normal))) / REPEAT;
            let open = 0.75 + 0.25 * ((at.y - foot.y) / self.thickness).clamp(0.0, 1.0);
            // Flat facets would look quarried, so the light rounds their edges.
            let normal = (normal + 0.8 * (at - foot).normalize_or_zero() + 0.15 * Vec3::Y)
                .normalize_or(normal);
            Vertex {
                open,
                ..Vertex::new(at, normal, uv, vec3(self.tone, self.tone, self.tone).extend(1.0))
            }
        };
        part.lattice(2, corners.map(vertex));
    }
}
