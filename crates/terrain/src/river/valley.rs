//! The shape of the ground across a river.

use std::sync::Arc;

use glam::{FloatExt, Vec3Swizzles};

use super::{Channel, Station};
use crate::corridor::{Place, Section};
use crate::scatter::{self, ease};
use crate::{Basin, Surface};

/// The slope of the valley's floor beyond the banks, from which its sides curve up.
const FLOOR_SLOPE: f64 = 0.2;
/// The slope down the back of a raised bank.
const BACK_SLOPE: f64 = 0.3;
/// Metres that a valley's side spreads for each metre cut or banked.
const SPREAD: f64 = 2.0;
/// The most that the reach changes for each metre along the river.
const FLARE: f64 = 0.5;

/// For each station, the metres from the middle to untouched ground.
pub(super) fn reaches(
    stations: &[Station],
    spacing: f64,
    channel: &Channel,
    ground: &impl Surface,
) -> Vec<f64> {
    let needed = |station: &Station| {
        let bank = station.half_width + channel.crest_width();
        let misfit = |side: f64| {
            let at = station.position.xz() + station.heading.perp() * bank * side;
            ground.height_at(at).map_or(0.0, |height| (height - station.position.y).abs())
        };
        bank + 1.5 * channel.width + SPREAD * misfit(-1.0).max(misfit(0.0)).max(misfit(1.0))
    };
    // The limit keeps a spike in the data from spreading the river's cost over the whole grid.
    let mut reaches: Vec<f64> =
        stations.iter().map(|station| needed(station).min(100.0 * channel.width)).collect();
    for _ in 0..2 {
        for index in 1..reaches.len() {
            reaches[index] = reaches[index].max(reaches[index - 1] - FLARE * spacing);
        }
        reaches.reverse();
    }
    reaches
}

/// The new height of ground that stood at `old` metres.
pub(super) fn carved(old: f64, place: &Place, channel: &Channel, lakes: &[Arc<Basin>]) -> f64 {
    let place = &roughened(place, channel);
    let Some(lake) = lakes.iter().find(|lake| lake.is_near(place.position)) else {
        return across(old, place, channel);
    };
    let water_level = if old < lake.level() && lake.covers(place.position) {
        lake.level()
    } else {
        channel.water_level
    };
    let new = across(old, place, &Channel { water_level, ..*channel });
    // The rim holds the lake everywhere but in the channel.
    if place.inland() > 0.0 { new.max(old.min(lake.level() + channel.freeboard())) } else { new }
}

/// As far out as it would lie if bars did not push the water's edge in.
fn roughened(place: &Place, channel: &Channel) -> Place {
    if channel.roughness == 0.0 {
        return *place;
    }
    let noise =
        |widths: f64| scatter::smooth(!channel.seed, place.position / (widths * channel.width));
    let bar = ease(0.4 + 1.1 * noise(1.9) + 0.6 * noise(0.55));
    let Section { half_width, reach, .. } = place.section;
    let nearness =
        (place.distance / half_width).min((reach - place.distance) / (reach - half_width));
    Place {
        distance: place.distance + 0.9 * channel.roughness * bar * nearness * half_width,
        ..*place
    }
}

fn across(old: f64, place: &Place, channel: &Channel) -> f64 {
    let Section { level, half_width, depth, reach, .. } = place.section;
    let (inland, freeboard) = (place.inland(), channel.freeboard());
    // At the lake's level there is nothing to hold back, and a bank would be a jetty.
    let held = ease((level.min(old) - channel.water_level) / (0.25 * freeboard));
    let towards = |shaped: f64| if shaped > old { old.lerp(shaped, held) } else { shaped };
    if inland <= 0.0 {
        return towards(level - depth * (1.0 - (place.distance / half_width).powi(2)));
    }
    let bank = level + freeboard * (1.0 - (1.0 - inland / channel.bank_width()).max(0.0).powi(2));
    let beyond = (inland - channel.crest_width()).max(0.0);
    let (lowest, highest) = (bank - BACK_SLOPE * beyond, bank + FLOOR_SLOPE * inland);
    if (lowest..=highest).contains(&old) {
        return old;
    }
    // Blending keeps the old ground's detail, ever more of it towards the rim.
    if old < lowest {
        let outward = beyond / (reach - half_width - channel.crest_width());
        return towards(lowest.lerp(old, ease(outward)));
    }
    let outward =
        (inland - channel.bank_width()).max(0.0) / (reach - half_width - channel.bank_width());
    let spurs = |widths: f64| {
        scatter::smooth(channel.seed ^ widths.to_bits(), place.position / (widths * channel.width))
            * widths
    };
    let shift = (spurs(4.0) + spurs(1.7) + spurs(0.8)) * channel.width / (reach - half_width);
    let outward = outward + (2.5 * shift).clamp(-0.9, 0.9) * outward * (1.0 - outward);
    // Steep from the bank and rounded at the rim, as a young valley is.
    highest.lerp(old, ease(outward).lerp(outward * (2.0 - outward), 0.65))
}
