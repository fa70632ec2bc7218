use std::sync::Arc;

use glam::{DVec2, DVec3, FloatExt, Vec3Swizzles};

use super::curve::Line;
use super::{Bends, Channel, Fall, falls, levels, valley};
use crate::corridor::{Section, Sections, blank_map};
use crate::error::{Error, require};
use crate::patch::Span;
use crate::scatter::{self, ease};
use crate::spline::approach;
use crate::{Basin, Grid, Map, Patch, Surface, Window};

/// Manning's roughness for a stony bed.
const ROUGHNESS: f64 = 0.05;
/// The least and greatest speed, in metres a second.
const SPEEDS: [f64; 2] = [0.3, 12.0];
/// The slopes at which water starts to break, and at which it is all white.
const BREAKING_SLOPES: [f64; 2] = [0.03, 0.6];
/// Widths over which a river and the sea mingle. In a lake it is half as many.
const MINGLING: f64 = 1.5;

/// The wetness of a bed with no water in it.
const DRY_BED: f64 = 0.8;

/// One cross-section of a river.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Station {
    /// The middle of the water's surface, in metres. It is never higher than the one before.
    pub position: DVec3,
    /// The unit direction of flow in XZ.
    pub heading: DVec2,
    /// Metres in XZ along the river from its source.
    pub distance: f64,
    /// Metres from the middle to where the level surface meets either bank. Draw the water half
    /// a cell wider, so that the banks hide its edge.
    pub half_width: f64,
    /// Metres of water in the middle.
    pub depth: f64,
    /// Metres a second along the surface.
    pub speed: f64,
    /// From 0, clear, to 1, all foam.
    pub whiteness: f64,
    /// From 0 to 1: how far a lake or the sea has taken its place.
    pub standing: f64,
}

impl Station {
    /// One at a source. Lengths are metres.
    pub(crate) fn calm(position: DVec3, heading: DVec2, half_width: f64, depth: f64) -> Self {
        Self {
            position,
            heading,
            distance: 0.0,
            half_width,
            depth,
            speed: SPEEDS[0],
            whiteness: 0.0,
            standing: 0.0,
        }
    }

    /// Takes the speed and the foam that it has `run` metres on from `before`, in a river `width` metres across.
    pub(crate) fn flow_on_from(&mut self, before: &Self, run: f64, width: f64) {
        // What is left of something that dies away over so many widths.
        let left_after = |widths: f64| (-run / (widths * width)).exp();
        let slope = (before.position.y - self.position.y) / run;
        let settled =
            (self.depth.powf(2.0 / 3.0) * slope.sqrt() / ROUGHNESS).clamp(SPEEDS[0], SPEEDS[1]);
        self.speed = settled.lerp(before.speed, left_after(0.7));
        let [calm, white] = BREAKING_SLOPES;
        self.whiteness =
            ease((slope - calm) / (white - calm)).max(before.whiteness * left_after(0.8));
    }
}

/// Where a [`River`](crate::River) runs over one ground, and how it shapes it.
#[derive(Debug, Clone, PartialEq)]
pub struct RiverCourse {
    grid: Grid,
    channel: Channel,
    stations: Vec<Station>,
    falls: Vec<Fall>,
    sections: Sections,
    reaches_water: bool,
    is_dry: bool,
    /// Those that it meets.
    lakes: Vec<Arc<Basin>>,
}

impl RiverCourse {
    pub(super) fn along(
        line: &Line,
        channel: Channel,
        width_near: impl Fn(DVec2) -> Option<f64>,
        lakes: &[Arc<Basin>],
        ground: &impl Surface,
    ) -> Self {
        let stations = stations(line, &levels::find(line, &channel, ground), &channel, width_near);
        let is_met = |lake: &&Arc<Basin>| line.in_lake.contains(&Some(lake.level()));
        let reaches = valley::reaches(&stations, line.spacing, &channel, ground);
        let section = |(station, reach): (&Station, f64)| {
            let Station { position, half_width, depth, whiteness, .. } = *station;
            (position.xz(), Section { level: position.y, half_width, depth, whiteness, reach })
        };
        Self {
            grid: ground.grid(),
            channel,
            lakes: lakes.iter().filter(is_met).cloned().collect(),
            falls: falls::find(&stations, |_| channel.depth.max(0.5 * channel.width)),
            sections: Sections::new(stations.iter().zip(reaches).map(section), line.spacing),
            stations,
            reaches_water: line.reaches_water,
            is_dry: false,
        }
    }

    /// The same bed with no water.
    pub(super) fn dried(self) -> Self {
        Self { is_dry: true, falls: Vec::new(), ..self }
    }

    /// A course whose bed is already in the ground, as those of [`Streams`](crate::Streams) are.
    /// `stations` are at least two.
    pub(crate) fn of_stream(grid: Grid, stations: Vec<Station>, is_dry: bool) -> Self {
        let (mouth, cell) = (stations[stations.len() - 1], grid.cell_size().max_element());
        let section = |&Station { position, half_width, depth, whiteness, .. }: &Station| {
            let reach = 4.0 * half_width + cell;
            (position.xz(), Section { level: position.y, half_width, depth, whiteness, reach })
        };
        let spacing =
            stations.windows(2).map(|pair| pair[1].distance - pair[0].distance).fold(0.0, f64::max);
        let channel = Channel {
            width: 2.0 * mouth.half_width,
            depth: mouth.depth,
            cell: 0.0,
            water_level: f64::NEG_INFINITY,
            seed: 0,
            meander: 0.0,
            roughness: 0.0,
            bends: Bends::Wild,
        };
        // A drop within one cell may be only the grid's doing.
        let least_drop = |lip: &Station| lip.half_width.max(cell);
        Self {
            grid,
            channel,
            falls: if is_dry { Vec::new() } else { falls::find(&stations, least_drop) },
            sections: Sections::new(stations.iter().map(section), spacing),
            reaches_water: mouth.standing > 0.5,
            lakes: Vec::new(),
            stations,
            is_dry,
        }
    }

    /// The same line with its water in the bed that `ground` already has there.
    pub fn in_bed_of(&self, ground: &impl Surface) -> Self {
        let (mut stations, mut level) = (self.stations.clone(), f64::MAX);
        for station in &mut stations {
            let bed = ground.height_at(station.position.xz());
            level = level.min(bed.map_or(level.min(station.position.y), |bed| bed + station.depth));
            station.position.y = level.max(self.channel.water_level);
        }
        Self::of_stream(self.grid, stations, self.is_dry)
    }

    /// Whether a [`River`](crate::River) planned it, and it was not found in the ground.
    pub fn is_drawn(&self) -> bool {
        self.channel.cell > 0.0
    }

    /// Whether it is only a bed. Its stations then say where water would run.
    pub fn is_dry(&self) -> bool {
        self.is_dry
    }

    /// At least two, from source to mouth. A drawn river's are evenly spaced in XZ: a sixth of the width or
    /// half a cell apart, whichever is more. The last few may lie in the lake, at its level.
    pub fn stations(&self) -> &[Station] {
        &self.stations
    }

    /// The height of its water in metres at an XZ position, if it runs there.
    pub fn level_at(&self, position: DVec2) -> Option<f64> {
        (!self.is_dry && self.sections.may_reach(position)).then_some(())?;
        let nearest = |ends: &[Station]| {
            let (share, square) = approach(ends[0].position.xz(), ends[1].position.xz(), position);
            let is_between_banks = square.sqrt() <= ends[0].half_width.max(ends[1].half_width);
            is_between_banks.then(|| (square, ends[0].position.lerp(ends[1].position, share).y))
        };
        let reaches = self.stations().windows(2).filter_map(nearest);
        reaches.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, level)| level)
    }

    /// From source to mouth.
    pub fn falls(&self) -> &[Fall] {
        &self.falls
    }

    /// Its water as it is drawn on [exaggerated](crate::Terrain::exaggerated) ground. It still
    /// carves the true ground.
    pub fn exaggerated(&self, factor: f64) -> Self {
        let mut course = self.clone();
        for station in &mut course.stations {
            (station.position.y, station.depth) =
                (station.position.y * factor, station.depth * factor);
        }
        for fall in &mut course.falls {
            (fall.lip.y, fall.foot.y) = (fall.lip.y * factor, fall.foot.y * factor);
            fall.path = fall.path.exaggerated(factor);
        }
        course
    }

    /// Whether it ends in the lake or sea.
    pub fn reaches_water(&self) -> bool {
        self.reaches_water
    }

    /// The samples that it may change or wet; `None` if it passes between them all.
    pub fn window(&self) -> Option<Window> {
        self.sections.span(&self.grid).map(Span::window)
    }

    /// Carves the bed and valley into any patch of the heights that it was planned on.
    pub fn carve(&self, patch: &mut Patch<f32>) -> Result<(), Error> {
        require(patch.grid() == self.grid, "patch", "on the grid that the river was planned on")?;
        self.sections
            .shape(patch, |old, place| valley::carved(old, place, &self.channel, &self.lakes));
        Ok(())
    }

    /// How wet the ground is at each texel of `window`: 255 under the water, fading to 0 within a
    /// width or so, and further beside white water. `window` is at a level from −8 to 24.
    pub fn wetness(&self, window: Window) -> Result<Map<u8>, Error> {
        Self::wettest([self], window)
    }

    /// The greatest [`RiverCourse::wetness`] of any of `rivers`.
    pub fn wettest<'a>(
        rivers: impl IntoIterator<Item = &'a Self>,
        window: Window,
    ) -> Result<Map<u8>, Error> {
        let mut map = blank_map(window)?;
        for Self { sections, grid, channel, is_dry, .. } in rivers {
            let texel = grid.cell_size().max_element() * window.stride();
            sections.raise(grid, &mut map, |place| {
                let Section { half_width, whiteness, .. } = place.section;
                let damp =
                    (0.4 * half_width).max(channel.cell) + 2.0 * half_width * (0.3 + whiteness);
                // A stream that is narrower than a texel is spread over it.
                let share = ((half_width + damp) / texel).min(if *is_dry { DRY_BED } else { 1.0 });
                share * (1.0 - ease(place.inland() / damp.max(texel - half_width)))
            });
        }
        Ok(map)
    }

    /// The same water on another grid over the same ground.
    pub fn on_grid(&self, grid: Grid) -> Self {
        Self { grid, ..self.clone() }
    }

    /// The river as far as the first place where `is_buried`, if something has been raised across it.
    pub fn dammed(&self, is_buried: impl Fn(&Station) -> bool) -> Option<Self> {
        let open = self.stations.iter().position(|station| !is_buried(station)).unwrap_or(0);
        let count = (open + self.stations[open..].iter().position(is_buried)?).max(2);
        let mut course =
            Self { sections: self.sections.first(count), reaches_water: false, ..self.clone() };
        course.stations.truncate(count);
        course.falls.retain(|fall| fall.stations.end <= count);
        Some(course)
    }

    pub(crate) fn sections(&self) -> &Sections {
        &self.sections
    }
}

/// [`Station::standing`] along the line.
fn standing(line: &Line, levels: &[f64], channel: &Channel) -> Vec<f64> {
    let pace = line.spacing / (MINGLING * channel.width);
    let mut shares = Vec::from_iter(line.in_lake.iter().map(|it| f64::from(it.is_some())));
    for _ in 0..2 {
        for index in 1..shares.len() {
            shares[index] = shares[index].min(shares[index - 1] + 2.0 * pace);
        }
        shares.reverse();
    }
    if line.reaches_water {
        // The sea also fills the last of the channel, so the two can mingle there.
        for (back, (share, level)) in shares.iter_mut().zip(levels).rev().enumerate() {
            let above = (level - channel.water_level) / (0.3 * channel.depth);
            *share = share.max(1.0 - (back as f64 * pace).max(above));
        }
    }
    shares
}

fn stations(
    line: &Line,
    levels: &[f64],
    channel: &Channel,
    width_near: impl Fn(DVec2) -> Option<f64>,
) -> Vec<Station> {
    let (standing, last) = (standing(line, levels, channel), levels.len() - 1);
    let mut before = None;
    let station = |(index, (at, &level)): (usize, (&DVec2, &f64))| {
        let distance = index as f64 * line.spacing;
        let widths = distance / channel.width;
        let grown = if line.in_lake[0].is_some() { 1.0 } else { 0.4.lerp(1.0, ease(widths / 8.0)) };
        let from_dry_ends =
            [(line.in_lake[0].is_none(), index), (!line.reaches_water, last - index)].map(
                |(is_dry, count)| {
                    if is_dry { count as f64 * line.spacing / channel.width } else { f64::MAX }
                },
            );
        let dwindled = 1.0
            - channel.roughness.sqrt() * (1.0 - ease(from_dry_ends[0].min(from_dry_ends[1]) / 6.0));
        let swell = 1.0 + 0.3 * scatter::smooth(channel.seed, DVec2::new(widths / 5.0, 0.0));
        let depth = channel.depth * grown;

        let half_width =
            width_near(*at).map_or(0.5 * channel.width * grown * swell, |own| 0.5 * own);
        let half_width = (half_width * dwindled).max(channel.cell);
        let mut station =
            Station::calm(DVec3::new(at.x, level, at.y), line.heading(index), half_width, depth);
        (station.distance, station.standing) = (distance, ease(standing[index]));
        if let Some(before) = &before {
            station.flow_on_from(before, line.spacing, channel.width);
        }
        *before.insert(station)
    };
    line.positions.iter().zip(levels).enumerate().map(station).collect()
}
