//! The height of the streams' water, and the beds that hold it.

use glam::{DVec3, FloatExt};

use super::Setting;
use super::lines::Line;
use crate::legs::{Leg, Near, visit_near};
use crate::scatter::{self, ease};
use crate::thread::{Knot, curvature, heading};
use crate::{Heightfield, RiverCourse, Station, Surface};

/// The least fall for each metre.
const LEAST_SLOPE: f64 = 1e-4;
/// The rise over run of a bank.
const BANK_SLOPE: f64 = 0.8;
/// As a share of a cell: how far from its middle the narrowest bed is level.
const LEAST_FLOOR: f64 = 0.45;
/// Widths over which a tributary comes down to its trunk, and over which it mingles with still water.
const MINGLING: f64 = 2.0;

/// One cross-section. Lengths are metres.
#[derive(Clone, Copy)]
struct Section {
    knot: Knot,
    level: f64,
    /// The level of any lake or sea that it lies in.
    still: Option<f64>,
    /// Its bed is cut no lower, or it would drain the lake above.
    sill: f64,
    /// From −1 to 1: towards which bank it bends.
    bend: f64,
}

/// Of a stream so many metres wide, after the hydraulic geometry of Leopold and Maddock (1953).
fn depth_of(width: f64) -> f64 {
    0.2 * width.sqrt() * width.sqrt().sqrt()
}

/// Cuts the beds of `lines`, and gives the courses that run in them.
pub(super) fn cut(
    setting: &Setting<'_>,
    field: &mut Heightfield,
    lines: &[Line],
) -> Vec<RiverCourse> {
    let mut all = Vec::from_iter(lines.iter().map(|line| sections(setting, field, &line.knots)));
    for (index, line) in lines.iter().enumerate().rev() {
        descend(&mut all[index], setting);
        if let Some((trunk, at)) = line.junction {
            all[trunk][at].level = all[trunk][at].level.min(all[index][line.knots.len() - 1].level);
        }
    }
    for (index, line) in lines.iter().enumerate() {
        if let Some((trunk, at)) = line.junction {
            let junction = all[trunk][at];
            come_down_to(&mut all[index], junction);
        }
    }
    carve(setting, field, &all);
    all.iter_mut().for_each(|sections| keep_in_view(sections, field));
    let wet_width = setting.width_for(setting.streams.wet_catchment);
    let mut courses = Vec::new();
    for (sections, line) in all.iter().zip(lines) {
        let trunk = line.junction.map(|(trunk, at)| all[trunk][at].knot);
        let wet = sections.partition_point(|section| section.knot.width < wet_width);
        let parts = [(&sections[..sections.len().min(wet + 1)], true), (&sections[wet..], false)];
        for (part, is_dry) in parts.into_iter().filter(|(part, _)| part.len() > 1) {
            courses.push(RiverCourse::of_stream(field.grid(), stations(part, trunk), is_dry));
        }
    }
    courses
}

/// Each with the water a little under its lower bank.
fn sections(setting: &Setting<'_>, field: &Heightfield, knots: &[Knot]) -> Vec<Section> {
    let section = |(index, &knot): (usize, &Knot)| {
        let middle = field.height_at(knot.position).unwrap_or(knot.height);
        let aside = heading(knots, index).perp() * 0.5 * knot.width;
        let banks =
            [aside, -aside].map(|way| field.height_at(knot.position + way).unwrap_or(middle));
        let lake =
            setting.lakes.iter().find(|lake| middle < lake.level() && lake.covers(knot.position));
        let still =
            lake.map(|lake| lake.level()).or((middle <= setting.sea).then_some(setting.sea));
        let level =
            still.unwrap_or(middle.min(banks[0]).min(banks[1]) - 0.4 * depth_of(knot.width));
        let bend = (4.0 * curvature(knots, index) * knot.width).clamp(-1.0, 1.0);
        Section { knot, level, still, sill: f64::MIN, bend }
    };
    knots.iter().enumerate().map(section).collect()
}

/// Keeps the water from rising, from falling under still water ahead, and from cutting a lake's sill.
fn descend(sections: &mut [Section], setting: &Setting<'_>) {
    for index in 1..sections.len() {
        let (before, section) = (sections[index - 1], &mut sections[index]);
        let fall = LEAST_SLOPE * before.knot.position.distance(section.knot.position);
        section.level = section.still.unwrap_or(section.level.min(before.level - fall));
    }
    let mut lake = None;
    for section in sections.iter_mut() {
        lake = section.still.map(|level| (level, section.knot.position)).or(lake);
        let Some((level, shore)) = lake.filter(|&(level, _)| level > setting.sea) else { continue };
        if section.knot.position.distance(shore) < 2.0 * setting.cell + section.knot.width {
            section.sill = level;
        }
    }
    let mut ahead = setting.sea;
    for section in sections.iter_mut().rev() {
        ahead = ahead.max(section.still.unwrap_or(f64::MIN));
        section.level = section.level.max(ahead);
    }
}

fn come_down_to(sections: &mut [Section], trunk: Section) {
    let mouth = sections[sections.len() - 1].level - trunk.level;
    let reach = 0.5 * trunk.knot.width
        + MINGLING * sections[sections.len() - 1].knot.width
        + 4.0 * mouth.abs();
    for section in sections.iter_mut().rev() {
        let share =
            (section.knot.position.distance(trunk.knot.position) - 0.5 * trunk.knot.width) / reach;
        section.level = (section.level - mouth.max(0.0) * (1.0 - ease(share))).max(trunk.level);
    }
}

/// Only ever lowers the ground, so the beds join whatever their order.
fn carve(setting: &Setting<'_>, field: &mut Heightfield, all: &[Vec<Section>]) {
    let pairs = Vec::from_iter(
        all.iter()
            .flat_map(|own| own.windows(2))
            .filter(|pair| pair.iter().any(|own| own.still.is_none())),
    );
    let floor_of = |width: f64| (0.5 * width).max(LEAST_FLOOR * setting.cell);
    let leg = |pair: &&[Section]| {
        let Section { knot, level, .. } = pair[0];
        let cut = field.height_at(knot.position).map_or(0.0, |ground| (ground - level).max(0.0));
        let bank =
            (3.0 * cut + depth_of(knot.width)) / BANK_SLOPE + setting.cell + 0.5 * knot.width;
        Leg {
            from: knot.position,
            to: pair[1].knot.position,
            reach: floor_of(knot.width) + bank.min(40.0 * setting.cell),
        }
    };
    let legs = Vec::from_iter(pairs.iter().map(leg));
    let grid = field.grid();
    visit_near(
        &grid,
        field.heights_mut(),
        &legs,
        |height, Near { leg, position, along, distance, .. }| {
            let [from, to] = [pairs[leg][0], pairs[leg][1]];
            let (width, level) =
                (from.knot.width.lerp(to.knot.width, along), from.level.lerp(to.level, along));
            let (floor, depth) = (floor_of(width), depth_of(width));
            let way = to.knot.position - from.knot.position;
            // A leg must not cut into the steeper bed upstream of it.
            let behind = (from.knot.position - position).dot(way).max(0.0)
                / way.length_squared().max(1e-12)
                * (from.level - to.level);
            let old = f64::from(*height);
            let bed = if distance < floor {
                let across =
                    distance / floor * way.perp_dot(position - from.knot.position).signum();
                let shoal = bar(setting, across * from.bend.lerp(to.bend, along), position, width)
                    * across.abs();
                level - depth * ((1.0 - across.powi(4)) * (1.0 - shoal) - 0.35 * shoal)
            } else {
                let outward = (distance - floor) / (legs[leg].reach - floor);
                (level + BANK_SLOPE * (distance - floor)).lerp(old, ease(2.0 * outward - 1.0))
            };
            let bed = (bed + behind).max(from.sill.max(to.sill));
            if bed < old {
                *height = bed as f32;
            }
        },
    );
}

/// From 0 to about 1: how far gravel has filled the bed. It gathers on the `inside` of bends, and here and there.
fn bar(setting: &Setting<'_>, inside: f64, position: glam::DVec2, width: f64) -> f64 {
    let noise =
        scatter::smooth(setting.streams.seed, position / (2.0 * width).log2().round().exp2());
    1.5 * ease(2.2 * inside + 1.2 * noise) * ease(width / setting.cell - 2.0)
}

/// A bed that is narrower than the grid's cells is only roughly cut, so its water lies on what there is.
fn keep_in_view(sections: &mut [Section], field: &Heightfield) {
    let mut ahead = f64::MIN;
    for section in sections.iter_mut().rev() {
        let bed = field.height_at(section.knot.position).filter(|_| section.still.is_none());
        let least = bed.map_or(f64::MIN, |bed| bed + 0.3 * depth_of(section.knot.width));
        section.level = section.level.max(least).max(ahead);
        ahead = section.level;
    }
}

fn stations(sections: &[Section], trunk: Option<Knot>) -> Vec<Station> {
    let knots = Vec::from_iter(sections.iter().map(|section| section.knot));
    let mut stations: Vec<Station> = Vec::with_capacity(sections.len());
    for (index, &Section { knot, level, still, .. }) in sections.iter().enumerate() {
        // In its trunk, as in a lake, other water takes its place.
        let is_in_trunk = trunk.map_or(0.0, |trunk| {
            ease(2.0 - 4.0 * knot.position.distance(trunk.position) / trunk.width)
        });
        let mut station = Station::calm(
            DVec3::new(knot.position.x, level, knot.position.y),
            heading(&knots, index),
            0.5 * knot.width,
            depth_of(knot.width),
        );
        station.standing = f64::from(still.is_some()).max(is_in_trunk);
        if let Some(before) = stations.last() {
            let run = knots[index - 1].position.distance(knot.position).max(1e-9);
            station.flow_on_from(before, run, knot.width);
            station.distance = before.distance + run;
        }
        stations.push(station);
    }
    stations
}
