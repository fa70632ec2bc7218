//! Pictures of needles, leaves, fronds, blades and bark. Each has its foot at the bottom.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use fastrand::Rng;
use glam::{UVec2, Vec2, Vec3, vec2, vec3};

use super::Chance;
use crate::patterns::Pattern;
use crate::{Finish, Mipmaps, Sides, Texture, srgb};

/// Mean albedos.
pub const NEEDLES: Vec3 = vec3(0.04, 0.07, 0.031);
pub const LEAVES: Vec3 = vec3(0.078, 0.12, 0.03);
pub const FRONDS: Vec3 = vec3(0.09, 0.15, 0.032);
pub const BLADES: Vec3 = vec3(0.115, 0.17, 0.048);
pub const BIRCH: Vec3 = vec3(0.11, 0.16, 0.04);
pub const THORN: Vec3 = vec3(0.075, 0.1, 0.032);
pub const SAGE: Vec3 = vec3(0.16, 0.175, 0.12);
pub const STRAW: Vec3 = vec3(0.36, 0.27, 0.1);
pub const TWIG: Vec3 = vec3(0.07, 0.048, 0.03);
/// The vertices' colours take this much away on average.
const HEADROOM: f32 = 1.15;

/// Places on it run from −0.5 to 0.5 across, and from 0 to 1 upwards.
struct Card(Texture);

impl Card {
    fn new(side: u32) -> Self {
        Self(Texture { size: UVec2::splat(side), pixels: vec![[0; 4]; (side * side) as usize] })
    }

    /// A mark from `root` along `reach`. `outline` gives its half width at each share of its length.
    fn mark(&mut self, root: Vec2, reach: Vec2, color: Vec3, outline: impl Fn(f32) -> f32) {
        let side = self.0.size.x as f32;
        let to_pixels = |at: Vec2| vec2(0.5 + at.x, 1.0 - at.y) * side;
        let (from, to) = (to_pixels(root), to_pixels(root + reach));
        let (along, length) = (to - from).normalize_and_length();
        let margin = side * outline(0.0).max(outline(0.4)).max(outline(1.0)) * 1.2 + 1.0;
        let min = (from.min(to) - margin).as_uvec2().max(UVec2::ONE);
        let max = (from.max(to) + margin).as_uvec2().min(self.0.size - 1);
        for (x, y) in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y))) {
            let offset = vec2(x as f32, y as f32) + 0.5 - from;
            let (share, aside) = (offset.dot(along) / length, along.perp_dot(offset));
            if (0.0..=1.0).contains(&share) && aside.abs() <= side * outline(share) {
                // The halves of a leaf catch the light differently, and its tip is the youngest.
                let shade = (0.85 + 0.3 * share) * (1.0 + 0.09 * aside.signum());
                self.0.pixels[(y * self.0.size.x + x) as usize] =
                    srgb::encode(color * shade * HEADROOM);
            }
        }
    }

    fn finish(self) -> Arc<Finish> {
        let texture = Some(Arc::new(Mipmaps::new(self.0, 0.5)));
        Arc::new(Finish {
            texture,
            wrap: [crate::Wrap::Clamp; 2],
            cutoff: 0.5,
            sides: Sides::Leaf,
            ..Finish::default()
        })
    }
}

/// The vector of `length` at `angle` radians from upright.
fn leaning(angle: f32, length: f32) -> Vec2 {
    vec2(angle.sin(), angle.cos()) * length
}

fn varied(random: &mut Rng, color: Vec3) -> Vec3 {
    let yellowing = random.between(-1.0, 1.0);
    color * random.between(0.75, 1.25) * vec3(1.0 + 0.18 * yellowing, 1.0, 1.0 - 0.12 * yellowing)
}

/// A flat spray of a fir, about a metre long.
pub fn needles(random: &mut Rng) -> Arc<Finish> {
    fn shoot(sheet: &mut Card, random: &mut Rng, root: Vec2, angle: f32, length: f32, forks: u32) {
        let (reach, gap) = (leaning(angle, length), if forks == 2 { 0.066 } else { 0.062 });
        let count = if forks > 0 { 2 * (length / gap) as u32 } else { 0 };
        for index in 1..count {
            let (share, side) = (index as f32 / count as f32, 1.0 - 2.0 * (index % 2) as f32);
            let outline = (1.0 - share).powf(0.8) * (0.45 + 2.6 * share).min(1.0);
            let own =
                length * outline * random.between(0.48, 0.7) * if forks == 2 { 1.0 } else { 0.6 };
            let turn = angle + side * random.between(0.65, 0.95);
            shoot(sheet, random, root + reach * share, turn, own, forks - 1);
        }
        sheet.mark(root, reach, TWIG, |share| 0.0015 + 0.005 * length * (1.0 - share));
        let (count, color) = ((length / 0.0032) as u32, varied(random, NEEDLES));
        for index in 0..count {
            let (share, side) = (index as f32 / count as f32, 1.0 - 2.0 * (index % 2) as f32);
            let fresh = ((share - 1.0) * length / 0.06 + 1.0).max(0.0);
            let color =
                color * random.between(0.7, 1.15) * Vec3::ONE.lerp(vec3(1.7, 1.5, 1.1), fresh);
            let needle =
                leaning(angle + side * random.between(0.35, 1.05), random.between(0.016, 0.025));
            sheet.mark(root + reach * share, needle, color, |_| 0.0016);
        }
    }
    let mut sheet = Card::new(512);
    shoot(&mut sheet, random, vec2(0.0, 0.01), 0.0, 0.95, 2);
    sheet.finish()
}

/// A twig of about a metre, with leaves of that `color` or with none.
pub fn leaves(random: &mut Rng, color: Option<Vec3>) -> Arc<Finish> {
    let (mut sheet, is_bare) = (Card::new(512), color.is_none());
    sheet.mark(Vec2::ZERO, Vec2::Y * 0.7, TWIG, |share| 0.005 - 0.003 * share);
    for index in 0..13 {
        let (share, side) = (index as f32 / 12.0, 1.0 - 2.0 * (index % 2) as f32);
        let (root, angle) = (Vec2::Y * (0.08 + 0.55 * share), side * (1.25 - 1.15 * share * share));
        let reach = leaning(angle, random.between(0.27, 0.41) - 0.06 * share);
        sheet.mark(root, reach, TWIG, |_| 0.002);
        for leaf in 0..11 {
            let side = if leaf == 10 { 0.0 } else { 1.0 - 2.0 * (leaf % 2) as f32 };
            let blade =
                leaning(angle + side * random.between(0.5, 1.3), random.between(0.065, 0.1));
            let (width, color) =
                (random.between(0.015, 0.027), varied(random, color.unwrap_or(TWIG)));
            let outline =
                |share: f32| if is_bare { 0.003 } else { width * (PI * share.powf(0.8)).sin() };
            sheet.mark(root + reach * (0.2 + 0.08 * leaf as f32), blade, color, outline);
        }
    }
    sheet.finish()
}

/// A palm's leaf. It is drawn three times as long as it is here.
pub fn frond(random: &mut Rng) -> Arc<Finish> {
    let mut sheet = Card::new(512);
    for index in 0..96 {
        let (share, side) = (index as f32 / 96.0, 1.0 - 2.0 * (index % 2) as f32);
        let length = 0.48 * (PI * (0.16 + 0.76 * share)).sin() * random.between(0.88, 1.0);
        let reach =
            leaning(side * (1.45 - 0.6 * share * share + random.between(-0.03, 0.03)), length);
        let outline = |share: f32| 0.0085 * (1.0 - share.powi(3));
        sheet.mark(Vec2::Y * (0.12 + 0.8 * share), reach, varied(random, FRONDS), outline);
    }
    sheet.mark(Vec2::ZERO, Vec2::Y * 0.96, vec3(0.2, 0.2, 0.05), |share| 0.02 - 0.017 * share);
    sheet.finish()
}

/// A tuft of grass, with a few stalks that end in `heads` of that colour.
pub fn blades(random: &mut Rng, heads: Option<Vec3>) -> Arc<Finish> {
    let mut sheet = Card::new(256);
    for index in 0..64 {
        let head = heads.filter(|_| index % 22 == 21);
        let (mut at, dryness) = (vec2(random.between(-0.3, 0.3), 0.0), random.f32().powi(5));
        let (mut angle, bend) =
            (0.5 * at.x + random.between(-0.2, 0.2), random.between(-0.14, 0.14));
        let length =
            if head.is_some() { random.between(0.7, 0.9) } else { random.between(0.3, 0.85) };
        let color = varied(random, BLADES.lerp(vec3(0.3, 0.26, 0.11), dryness));
        for joint in 0..6 {
            let (reach, done) = (leaning(angle, length / 6.0), joint as f32 / 6.0);
            let width = |share: f32| 0.002 + 0.0055 * (1.0 - (done + share / 6.0).powi(2));
            sheet.mark(at, reach * 1.05, color * (0.75 + 0.55 * done), width);
            (at, angle) = (at + reach, angle + bend);
        }
        for petal in head.iter().flat_map(|_| 0..7) {
            let reach = leaning(TAU * petal as f32 / 7.0, 0.026);
            sheet.mark(at, reach, head.unwrap_or(color), |share| 0.009 * (PI * share).sin());
        }
    }
    sheet.finish()
}

/// Upright stalks, each with an ear.
pub fn ears(random: &mut Rng) -> Arc<Finish> {
    let mut sheet = Card::new(256);
    for _ in 0..56 {
        let (root, color) = (vec2(random.between(-0.42, 0.42), 0.0), varied(random, STRAW));
        let angle = random.between(-0.07, 0.07);
        let stalk = leaning(angle, random.between(0.62, 0.85));
        sheet.mark(root, stalk, 0.9 * color, |_| 0.0035);
        let ear = leaning(4.0 * angle, 0.12);
        sheet.mark(root + stalk, ear, 1.15 * color, |share| 0.013 * (PI * share).sin().sqrt());
    }
    sheet.finish()
}

/// Bark of a mean `color`. `grain` is the repeats of its furrows round and along a limb.
pub fn bark(color: Vec3, grain: Vec2) -> Arc<Finish> {
    const SIDE: u32 = 256;
    let pixel = |index: u32| {
        let at = vec2((index % SIDE) as f32, (index / SIDE) as f32) / SIDE as f32;
        let (plates, noise) =
            (Pattern::rock().filtered(at * grain, 0.004), Pattern::noise().filtered(at, 0.0));
        let lichen = (5.0 * (noise.w - 0.28)).clamp(0.0, 0.7);
        let shade = 1.15 + 0.35 * plates.x + 0.5 * plates.y + 1.3 * plates.w + 0.35 * noise.x;
        srgb::encode(color.lerp(vec3(0.17, 0.2, 0.14), lichen) * shade.max(0.2))
    };
    let texture =
        Texture { size: UVec2::splat(SIDE), pixels: (0..SIDE * SIDE).map(pixel).collect() };
    Arc::new(Finish { texture: Some(Arc::new(Mipmaps::new(texture, 0.0))), ..Finish::default() })
}
