//! Trees and shrubs with limbs that each end in a clump of leafy twigs.

use std::sync::Arc;

use fastrand::Rng;
use glam::{FloatExt, Vec3, vec2, vec3};

use super::mesh::{Joint, straight};
use super::{Chance, GOLDEN_ANGLE, foliage, level};
use crate::{Finish, Level, Part, Shape, Vertex};

pub const DEAD_WOOD: Vec3 = vec3(0.2, 0.18, 0.16);
const BARK: Vec3 = vec3(0.13, 0.112, 0.09);

/// Lengths are in metres.
struct Form {
    height: f32,
    /// To the foot of the crown.
    bare: f32,
    spread: f32,
    girth: f32,
    clumps: u32,
    /// In a clump, at the finer level. The coarser has a quarter as many, twice as long.
    twigs: u32,
    twig_length: f32,
}

struct Clump {
    centre: Vec3,
    radius: f32,
    color: Vec3,
    seed: u64,
}

pub fn trees(random: &mut Rng, is_bare: bool) -> Vec<Shape> {
    let form = |[height, bare, spread]: [f32; 3]| Form {
        height,
        bare,
        spread,
        girth: 0.055 * spread,
        clumps: 27,
        twigs: 44,
        twig_length: 1.3,
    };
    let leaves = foliage::leaves(random, (!is_bare).then_some(foliage::LEAVES));
    grow(
        random,
        &leaves,
        BARK,
        [[16.0, 3.6, 5.6], [18.5, 5.0, 4.6], [13.5, 2.6, 5.4], [16.5, 3.2, 4.2]].map(form),
    )
}

pub fn shrubs(random: &mut Rng, is_bare: bool) -> Vec<Shape> {
    let form = |[height, spread]: [f32; 2]| Form {
        height,
        bare: -0.25 * height,
        spread,
        girth: 0.03,
        clumps: 9,
        twigs: 20,
        twig_length: 0.55,
    };
    let leaves = foliage::leaves(random, (!is_bare).then_some(foliage::LEAVES));
    grow(random, &leaves, BARK, [[1.5, 1.1], [2.1, 1.0], [1.0, 1.25], [1.4, 0.85]].map(form))
}

pub fn pines(random: &mut Rng) -> Vec<Shape> {
    let form = |[height, bare, spread]: [f32; 3]| Form {
        height,
        bare,
        spread,
        girth: 0.26,
        clumps: 20,
        twigs: 36,
        twig_length: 1.25,
    };
    let needles = foliage::needles(random);
    grow(
        random,
        &needles,
        vec3(0.2, 0.115, 0.07),
        [[17.0, 9.5, 3.9], [15.0, 6.0, 3.5], [18.0, 11.5, 3.6], [12.5, 5.5, 4.3]].map(form),
    )
}

pub fn birches(random: &mut Rng, is_bare: bool) -> Vec<Shape> {
    let form = |[height, bare, spread]: [f32; 3]| Form {
        height,
        bare,
        spread,
        girth: 0.14,
        clumps: 24,
        twigs: 28,
        twig_length: 0.95,
    };
    let leaves = foliage::leaves(random, (!is_bare).then_some(foliage::BIRCH));
    grow(
        random,
        &leaves,
        vec3(0.55, 0.53, 0.48),
        [[13.0, 3.5, 2.7], [15.0, 5.0, 2.5], [10.5, 2.2, 2.9], [12.0, 4.0, 2.2]].map(form),
    )
}

pub fn snags(random: &mut Rng) -> Vec<Shape> {
    let form = |[height, bare, spread]: [f32; 3]| Form {
        height,
        bare,
        spread,
        girth: 0.24,
        clumps: 11,
        twigs: 4,
        twig_length: 0.9,
    };
    let twigs = foliage::leaves(random, None);
    grow(
        random,
        &twigs,
        DEAD_WOOD,
        [[12.0, 4.0, 2.6], [9.0, 2.5, 3.2], [13.0, 6.0, 1.8], [7.5, 2.0, 2.4]].map(form),
    )
}

pub fn acacias(random: &mut Rng) -> Vec<Shape> {
    let form = |[height, spread]: [f32; 2]| Form {
        height,
        bare: 0.78 * height,
        spread,
        girth: 0.22,
        clumps: 26,
        twigs: 32,
        twig_length: 1.0,
    };
    let leaves = foliage::leaves(random, Some(foliage::THORN));
    grow(random, &leaves, BARK, [[8.0, 5.6], [9.5, 5.2], [6.5, 4.6], [7.5, 6.2]].map(form))
}

pub fn sage(random: &mut Rng) -> Vec<Shape> {
    let form = |[height, spread]: [f32; 2]| Form {
        height,
        bare: -0.3 * height,
        spread,
        girth: 0.02,
        clumps: 8,
        twigs: 16,
        twig_length: 0.36,
    };
    let leaves = foliage::leaves(random, Some(foliage::SAGE));
    grow(random, &leaves, DEAD_WOOD, [[0.8, 0.7], [1.1, 0.75], [0.55, 0.8], [0.7, 0.5]].map(form))
}

fn grow(random: &mut Rng, leaves: &Arc<Finish>, bark: Vec3, forms: [Form; 4]) -> Vec<Shape> {
    let bark = foliage::bark(bark, vec2(3.0, 1.0));
    let shape = |form: Form| {
        let clumps = form.clumps(random);
        Shape::new([true, false].map(|is_fine| form.level(&clumps, is_fine, leaves, &bark)).into())
    };
    forms.map(shape).into()
}

impl Form {
    fn centre(&self) -> Vec3 {
        Vec3::Y * 0.5 * (self.height + self.bare)
    }

    fn radii(&self) -> Vec3 {
        vec3(self.spread, 0.5 * (self.height - self.bare), self.spread)
    }

    fn clumps(&self, random: &mut Rng) -> Vec<Clump> {
        let clump = |index: u32| {
            let y = 1.0 - 1.8 * (index as f32 + 0.3) / self.clumps as f32;
            let heading = level(GOLDEN_ANGLE * index as f32 + random.between(-0.4, 0.4));
            let outward = heading * (1.0 - y * y).sqrt() + Vec3::Y * y;
            let centre = self.centre() + outward * self.radii() * random.between(0.5, 0.86);
            let radius =
                1.55 * self.spread / (self.clumps as f32).sqrt() * random.between(0.8, 1.2);
            let color = vec3(random.between(0.86, 1.0), 0.95, 0.95) * random.between(0.82, 1.05);
            Clump { centre, radius, color, seed: random.u64(..) }
        };
        (0..self.clumps).map(clump).collect()
    }

    /// The height of a clump over its width, which is less in a flat crown.
    fn flatness(&self) -> f32 {
        (1.5 * self.radii().y / self.spread).min(0.75)
    }

    fn sway_at(&self, position: Vec3) -> f32 {
        (0.03 + 0.01 * self.height) * (position.length() / self.height).powi(2)
    }

    fn level(
        &self,
        clumps: &[Clump],
        is_fine: bool,
        leaves: &Arc<Finish>,
        bark: &Arc<Finish>,
    ) -> Level {
        let (mut wood, mut green) = (Part::of(bark), Part::of(leaves));
        let woody = |it: Vertex| {
            let open = 0.85.lerp(0.4, (2.5 * it.position.y / self.height).clamp(0.0, 1.0));
            Vertex { open, sway: self.sway_at(it.position), ..it }
        };
        let lean = level(self.height * 7.0);
        let trunk = |share: f32| {
            let flare = 1.0 + 0.6 * (-30.0 * share.max(0.0)).exp();
            let at = self.height * (Vec3::Y * share + lean * 0.018 * (9.0 * share).sin());
            Joint { at, radius: self.girth * (1.0 - 1.15 * share) * flare }
        };
        match is_fine {
            true => wood.tube(
                &[-0.06, 0.0, 0.02, 0.05, 0.12, 0.2, 0.35, 0.5, 0.8].map(trunk),
                10,
                woody,
            ),
            false => wood.tube(&[-0.06, 0.05, 0.2, 0.5, 0.8].map(trunk), 4, woody),
        }
        for clump in clumps {
            let (random, end) = (&mut Rng::with_seed(clump.seed), clump.centre);
            let fork = (end.y - 0.8 * end.with_y(0.0).length())
                .max((0.75 * self.bare).min(0.4 * self.height));
            let fork = trunk((fork / self.height).clamp(0.0, 0.7));
            let bend = 0.1 * fork.at.distance(end) * (random.direction() - 0.6 * Vec3::Y);
            let limb = |share: f32| Joint {
                at: fork.at.lerp(end, share) + bend * 4.0 * share * (1.0 - share),
                radius: fork.radius * 0.42.lerp(0.06, share),
            };
            match is_fine {
                true => wood.tube(&[0.0, 0.3, 0.65, 1.0].map(limb), 5, woody),
                false if self.bare > 0.0 => wood.tube(&[0.0, 1.0].map(limb), 3, woody),
                false => {}
            }
            let (count, length) = match is_fine {
                true => (self.twigs, self.twig_length),
                false => (self.twigs / 4, 1.9 * self.twig_length),
            };
            for _ in 0..count {
                let outward = (random.direction() + 0.25 * Vec3::Y).normalize();
                let middle = end
                    + outward
                        * vec3(1.0, self.flatness(), 1.0)
                        * clump.radius
                        * random.between(0.45, 1.0);
                let up = outward + 0.7 * Vec3::Y + 0.7 * random.direction();
                let reach =
                    (outward + random.direction()).reject_from(up).normalize_or(Vec3::X) * length;
                let twig = straight(middle - 0.5 * reach, reach, 0.5 * length);
                green.strip(&twig, up, 0.0, |it| self.dress(it, clump));
            }
        }
        Level {
            parts: vec![wood, green],
            error: if is_fine { 0.0 } else { 0.02 + 0.025 * self.twig_length },
        }
    }

    /// Leaves are lit mostly as their clump and their crown, and are darker the deeper they lie.
    fn dress(&self, vertex: Vertex, clump: &Clump) -> Vertex {
        let in_crown = (vertex.position - self.centre()) / self.radii();
        let in_clump = (vertex.position - clump.centre) / clump.radius;
        let depth = 0.75 * in_crown.length() + 0.18 * in_crown.y + 0.22 * in_clump.y;
        Vertex {
            normal: (0.6 * in_crown + 0.5 * in_clump + 0.5 * vertex.normal).normalize_or(Vec3::Y),
            color: clump.color.extend(1.0),
            open: (0.15 + depth).clamp(0.3, 1.0),
            sway: self.sway_at(vertex.position) + 0.04 * self.twig_length * (1.0 - vertex.uv.y),
            ..vertex
        }
    }
}
