//! The generated layer textures. Each is only light and shade: a layer scales it to its own colour.

mod barren;
mod canvas;
mod settled;

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, Vec3};

use super::field::{Field, SIDE};
use super::rock;
use crate::{GroundKind, LayerImages};
use canvas::Canvas;

pub(crate) fn generate(kind: GroundKind) -> LayerImages {
    let random = &mut Rng::with_seed(11 + kind as u64);
    match kind {
        GroundKind::Grass => grass(random).finish(2.0, 0.55),
        GroundKind::Forest => forest(random).finish(16.0, 0.8),
        GroundKind::Litter => litter(random).finish(5.0, 0.5),
        GroundKind::Rock => stone(random).finish(14.0, 0.5),
        GroundKind::Scree => scree(random).finish(15.0, 0.55),
        GroundKind::Sand => sand(random).finish(7.0, 0.3),
        GroundKind::Snow => snow(random).finish(26.0, 0.08),
        GroundKind::Soil => barren::soil(random).finish(9.0, 0.35),
        GroundKind::Playa => barren::playa(random).finish(7.0, 0.5),
        GroundKind::Ash => barren::ash(random).finish(10.0, 0.6),
        GroundKind::Bog => barren::bog(random).finish(6.0, 0.5),
        GroundKind::Ice => barren::ice(random).finish(14.0, 0.2),
        GroundKind::Fields => settled::fields(random).finish(1.0, 0.0),
        GroundKind::Built => settled::town(random).finish(5.0, 0.4),
    }
}

/// Blades that lean with their tuft, dry in some patches and lush in others.
fn grass(random: &mut Rng) -> Canvas {
    let tufts = Field::noise(random, &[(9, 0.4), (29, 0.6), (61, 0.5)]);
    let dryness = Field::noise(random, &[(6, 0.5), (17, 0.5), (47, 0.4)]);
    let mut canvas = Canvas::new(|at| (Vec3::new(1.1, 0.75, 0.9), 0.15 + 0.1 * tufts.0[at]));
    for _ in 0..60_000 {
        let root = random.usize(..SIDE * SIDE);
        let lean = Vec2::from_angle(random.f32() * TAU) - 14.0 * tufts.gradient(root, 2);
        let dry = (0.3 + 0.4 * dryness.0[root] + random.f32().powi(4)).clamp(0.0, 1.0);
        let color = Vec3::new(0.7, 0.95, 0.7).lerp(Vec3::new(1.7, 1.25, 1.6), dry)
            * (0.8 + 0.4 * random.f32());
        let top = 0.5 + 0.22 * tufts.0[root] + 0.25 * random.f32();
        canvas.stroke(root, lean.normalize_or(Vec2::X) * (4.0 + 8.0 * random.f32()), color, top);
    }
    canvas
}

/// Leafy crowns of many sizes over dark undergrowth.
fn forest(random: &mut Rng) -> Canvas {
    let leaves = Field::noise(random, &[(53, 0.5), (113, 0.6), (241, 0.6)]);
    let mut canvas =
        Canvas::new(|at| (Vec3::splat(0.8 + 0.3 * leaves.0[at]), 0.1 + 0.06 * leaves.0[at]));
    for _ in 0..620 {
        let size = random.f32().powi(2);
        let color = Vec3::new(0.7, 0.85, 1.0).lerp(Vec3::new(1.5, 1.3, 0.95), random.f32().powi(2));
        canvas.stamp(random.usize(..SIDE * SIDE), 11.0 + 22.0 * size, |offset, at| {
            let dome = 0.8 - offset.length_squared() + 0.28 * leaves.0[at];
            let height = 0.2 + 0.2 * size + (0.25 + 0.3 * size) * dome;
            (dome > 0.0).then(|| (color * (1.0 + 0.3 * leaves.0[at]), height))
        });
    }
    canvas
}

/// Fallen needles, leaves and twigs, between cushions of moss.
fn litter(random: &mut Rng) -> Canvas {
    let moss = Field::noise(random, &[(4, 0.6), (11, 0.55), (37, 0.3), (101, 0.2)]);
    let pile = Field::noise(random, &[(43, 0.4), (139, 0.6), (283, 0.6)]);
    let mut canvas = Canvas::new(|at| {
        let cushion = (3.0 * moss.0[at]).clamp(0.0, 1.0);
        let color = Vec3::new(1.0, 0.7, 0.8).lerp(Vec3::new(0.85, 1.0, 0.55), cushion);
        (color * (1.0 + 0.35 * pile.0[at]), 0.3 + 0.26 * cushion + 0.08 * pile.0[at])
    });
    for index in 0..36_000 {
        let (is_twig, heading) = (index % 120 == 0, Vec2::from_angle(random.f32() * TAU));
        let color = Vec3::new(1.7, 0.95, 1.0).lerp(Vec3::new(1.2, 0.95, 1.5), random.f32());
        let (length, top) = if is_twig { (55.0, 0.85) } else { (9.0, 0.45 + 0.17 * random.f32()) };
        let reach = heading * length * (0.4 + 0.6 * random.f32());
        canvas.stroke(random.usize(..SIDE * SIDE), reach, color * (0.6 + 0.7 * random.f32()), top);
    }
    for _ in 0..900 {
        let along = Vec2::from_angle(random.f32() * TAU);
        let color = Vec3::new(1.9, 1.05, 0.8) * (0.5 + 0.8 * random.f32());
        canvas.stamp(random.usize(..SIDE * SIDE), 4.0 + 4.0 * random.f32(), |offset, _| {
            let at = along.rotate(offset);
            (1.8 * at.y.abs() < 1.0 - at.x * at.x).then_some((color, 0.56 + 0.08 * at.y.abs()))
        });
    }
    canvas
}

/// Jointed facets, stained by rust and lichen.
fn stone(random: &mut Rng) -> Canvas {
    let facets = rock::texels();
    let grain = Field::noise(random, &[(7, 0.6), (19, 0.5), (53, 0.3), (131, 0.2), (293, 0.14)]);
    let stains = Field::noise(random, &[(5, 0.5), (23, 0.5), (97, 0.4), (211, 0.4)]);
    let crystals = Field::noise(random, &[(173, 0.6), (389, 0.8)]);
    let mut canvas = Canvas::new(|at| {
        let (facet, stain) = (facets[at], stains.0[at]);
        let hue = Vec3::new(1.0 + 0.1 * stain, 1.0 + 0.02 * stain, 1.0 - 0.12 * stain);
        let lichen = (6.0 * (-stain - 0.5)).clamp(0.0, 0.7);
        let crust = (6.0 * (stain + 0.5 * crystals.0[at] - 0.75)).clamp(0.0, 0.5);
        let color = hue.lerp(Vec3::new(1.35, 1.45, 1.2), lichen)
            * (1.0 + 0.2 * facet.x + 0.2 * (grain.0[at] + crystals.0[at]) + 0.7 * facet.w)
            * (1.0 - crust);
        (color, 0.58 + 0.12 * facet.x + 0.2 * grain.0[at] + 0.25 * facet.w)
    });
    canvas.tilts = facets.iter().map(|facet| 0.4 * Vec2::new(facet.y, facet.z)).collect();
    canvas
}

/// Angular stones, many small and a few large.
fn scree(random: &mut Rng) -> Canvas {
    let grit = Field::noise(random, &[(11, 0.4), (127, 0.5), (283, 0.7)]);
    let mut canvas = Canvas::new(|at| {
        (Vec3::new(1.0, 0.92, 0.82) * (0.95 + 0.25 * grit.0[at]), 0.25 + 0.03 * grit.0[at])
    });
    for _ in 0..5200 {
        let (radius, turn) = (3.5 / (random.f32() + 0.006).powf(0.46), random.f32() * TAU);
        let sides = [0.0, 1.25, 2.5, 3.75, 5.0]
            .map(|side| Vec2::from_angle(turn + side + 0.6 * random.f32()) * (1.3 + random.f32()));
        let (tilt, warmth) = (Vec2::from_angle(random.f32() * TAU) * 0.35, random.f32() - 0.5);
        let color =
            Vec3::new(1.0 + 0.12 * warmth, 1.0, 1.03 - 0.2 * warmth) * (0.72 + 0.55 * random.f32());
        canvas.stamp(random.usize(..SIDE * SIDE), radius, |offset, at| {
            let inside = 1.0 - sides.iter().map(|side| side.dot(offset)).fold(0.0, f32::max);
            let height = 0.3
                + radius / 60.0 * (2.2 * inside).min(0.8 + tilt.dot(offset))
                + 0.012 * grit.0[at];
            (inside > 0.0).then(|| (color * (1.0 + 0.14 * grit.0[at]), height))
        });
    }
    canvas
}

/// Wind ripples that fork and fade over soft hollows, with a few pebbles and shells.
fn sand(random: &mut Rng) -> Canvas {
    let bend = Field::noise(random, &[(5, 1.0), (17, 0.35)]);
    let drifts = Field::noise(random, &[(4, 0.7), (11, 0.6), (23, 0.25)]);
    let grains = Field::noise(random, &[(149, 0.4), (401, 1.0)]);
    let mut canvas = Canvas::new(|at| {
        let along = (4 * (at % SIDE) + 14 * (at / SIDE)) as f32 / SIDE as f32;
        let ripple =
            ((along + 0.8 * bend.0[at]) * TAU).sin() * (0.55 + 0.5 * drifts.0[at]).max(0.0);
        let color = Vec3::splat(1.0 + 0.11 * grains.0[at] + 0.03 * drifts.0[at]);
        (color, 0.42 + 0.11 * ripple + 0.17 * drifts.0[at] + 0.015 * grains.0[at])
    });
    for _ in 0..170 {
        let color = Vec3::new(0.35, 0.37, 0.45).lerp(Vec3::new(1.2, 1.35, 1.8), random.f32());
        let radius = 1.2 + 4.0 * random.f32().powi(5);
        canvas.stamp(random.usize(..SIDE * SIDE), radius, |offset, at| {
            let dome = 1.0 - offset.length_squared();
            (dome > 0.0).then(|| (color, 0.5 + 0.17 * drifts.0[at] + 0.06 * radius * dome))
        });
    }
    canvas
}

/// Soft drifts with a wind-packed crust.
fn snow(random: &mut Rng) -> Canvas {
    let drifts = Field::noise(random, &[(6, 0.7), (13, 0.45), (31, 0.16)]);
    let ridges = Field::noise(random, &[(7, 0.8), (17, 0.25)]);
    let crust = Field::noise(random, &[(37, 0.7), (83, 0.4), (199, 0.25)]);
    Canvas::new(|at| {
        (
            Vec3::splat(1.0 + 0.015 * crust.0[at]),
            0.62 + 0.24 * drifts.0[at] - 0.2 * ridges.0[at].abs() - 0.02 * crust.0[at].abs(),
        )
    })
}
