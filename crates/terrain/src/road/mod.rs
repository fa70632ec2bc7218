//! Roads: flat across, within a grade, and cut and filled to fit the ground.

mod grading;
mod meetings;

use glam::{DVec2, DVec3, FloatExt, Vec3, Vec3Swizzles};

use crate::corridor::{Place, Section, Sections};
use crate::error::{Error, require, require_length};
use crate::patch::Span;
use crate::scatter::ease;
use crate::{Area, Grid, Map, Patch, Surface, Window, spline};

pub use meetings::Network;
use meetings::Stations;

/// The share of the grade that is planned for, since the inside of a bend is steeper.
const GRADE_MARGIN: f64 = 0.96;
/// Metres by which an end may miss the ground before the road is refused.
const MOST_MISS: f64 = 15.0;
/// The furthest that a shoulder is followed, in widths.
const WIDEST_SHOULDER: u32 = 60;

/// A road through points in XZ. Its heights are found from the ground.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Road {
    /// XZ positions in metres: 2 to 1,000 of them.
    pub points: Vec<DVec2>,
    /// Metres across its surface. The ground is flat for a cell more on either side.
    pub width: f64,
    /// The steepest rise over run along it: 0.1 by default.
    pub max_grade: f64,
    /// The rise over run of its cuttings and banks: 0.7 by default.
    pub shoulder: f64,
    /// The albedo of its surface, in linear RGB.
    pub color: Vec3,
    /// What that is made of.
    pub surface: Paving,
    /// From 0 to 1: how far wheels have worn it.
    pub ruts: f32,
    /// Metres of worn ground on either side of it.
    pub verge: f32,
    /// How it gets over the rivers that were there before it.
    pub crossing: Crossing,
}

/// What a [`Road`] is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Paving {
    /// Loose stones.
    Gravel,
    /// Bare earth. With ruts, grass grows between them.
    Dirt,
    /// With painted lines, if it is wide enough for two cars.
    Asphalt,
    /// Stone setts.
    Cobbles,
}

impl Paving {
    /// Its usual albedo, in linear RGB.
    pub fn color(self) -> Vec3 {
        match self {
            Self::Gravel => Vec3::new(0.27, 0.225, 0.165),
            Self::Dirt => Vec3::new(0.19, 0.135, 0.08),
            Self::Asphalt => Vec3::new(0.062, 0.062, 0.066),
            Self::Cobbles => Vec3::new(0.17, 0.16, 0.145),
        }
    }
}

/// How a [`Road`] gets over a river.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Crossing {
    /// It rises to clear the water, and leaves the banks as they are. Brooks and dry beds get culverts.
    Bridge,
    /// It dips under the water.
    Ford,
    /// It goes over on a bank of earth.
    Culvert,
}

/// Where a [`Road`] runs over one ground, and how it shapes it.
#[derive(Debug, Clone, PartialEq)]
pub struct RoadCourse {
    grid: Grid,
    road: Road,
    line: Vec<DVec3>,
    sections: Sections,
    /// Under its bridges, and on the roads that it joins.
    spared: Vec<Area>,
    miss: f64,
}

impl Road {
    /// A gravel road, `width` metres across.
    pub fn new(points: Vec<DVec2>, width: f64) -> Self {
        Self {
            points,
            width,
            max_grade: 0.1,
            shoulder: 0.7,
            color: Paving::Gravel.color(),
            surface: Paving::Gravel,
            ruts: 0.6,
            verge: 1.0,
            crossing: Crossing::Bridge,
        }
    }

    /// Finds the course over `ground` as it is before this road, and changes nothing. Ends that lie
    /// off the grid or on no-data are left out.
    pub fn plan(&self, ground: &impl Surface) -> Result<RoadCourse, Error> {
        self.plan_among(ground, &Network::default())
    }

    /// The same for a road that crosses the rivers of `network`, and joins its roads.
    pub fn plan_among(
        &self,
        ground: &impl Surface,
        network: &Network,
    ) -> Result<RoadCourse, Error> {
        require((0.0..=1.0).contains(&self.ruts), "ruts", "from 0 to 1")?;
        require((0.0..=20.0).contains(&self.verge), "verge", "from 0 to 20 metres")?;
        require_length(self.width, "width")?;
        require(
            (0.0..=10.0).contains(&self.max_grade),
            "max_grade",
            "a rise over run from 0 to 10",
        )?;
        require(
            (0.05..=10.0).contains(&self.shoulder),
            "shoulder",
            "a rise over run from 0.05 to 10",
        )?;
        let (grid, cell) = (ground.grid(), ground.grid().cell_size().max_element());
        let chords = spline::spline(&spline::distinct(&self.points, cell)?);
        let (positions, spacing) = spline::stations(&chords, (self.width / 6.0).max(cell / 2.0));
        let is_ground = |at: &DVec2| ground.height_at(*at).is_some();
        let first = positions.iter().position(is_ground).unwrap_or(0);
        let last = positions.iter().rposition(is_ground).unwrap_or(0);
        require(first < last, "points", "on a curve that crosses the ground")?;
        let positions = &positions[first..=last];

        let mut known = 0.0;
        let mut heights = Vec::from_iter(positions.iter().map(|&at| {
            known = ground.height_at(at).unwrap_or(known);
            known
        }));
        let rounding = (2.0 * self.width.max(2.0 * cell) / spacing).min(64.0) as usize;
        let flat = 0.5 * self.width + grid.cell_size().length();
        let meetings =
            Stations { road: self, positions, spacing, flat }.meet(network, &mut heights);
        let rise = GRADE_MARGIN * self.max_grade * spacing;
        let mut levels = grading::graded(&heights, rise, rounding);
        let last = levels.len() - 1;
        let miss = (levels[0] - heights[0]).abs().max((levels[last] - heights[last]).abs());
        if miss > MOST_MISS {
            let (rise, length) = ((heights[last] - heights[0]).abs(), spacing * last as f64);
            return Err(Error::TooSteep { rise, length });
        }
        grading::keep_within(&mut levels, &meetings.limits, rise, rounding);

        let mut reaches = Vec::from_iter((0..=last).map(|index| {
            let (at, aside) = (positions[index], spline::heading(positions, index).perp());
            let sides = [aside, -aside]
                .map(|way| self.shoulder_width(ground, at + way * flat, way, levels[index]));
            flat + 1.5 * sides[0].max(sides[1])
        }));
        for _ in 0..2 {
            for index in 1..=last {
                reaches[index] = reaches[index].max(reaches[index - 1] - 0.5 * spacing);
            }
            reaches.reverse();
        }
        let section = |index: usize| Section {
            level: levels[index],
            half_width: flat,
            depth: 0.0,
            whiteness: 0.0,
            reach: reaches[index],
        };
        Ok(RoadCourse {
            grid,
            road: self.clone(),
            line: positions.iter().zip(&levels).map(|(at, &y)| DVec3::new(at.x, y, at.y)).collect(),
            sections: Sections::new(
                (0..=last).map(|index| (positions[index], section(index))),
                spacing,
            ),
            spared: meetings.spared,
            miss,
        })
    }

    /// Metres from the `verge` along `way` to where a shoulder from `level` meets the ground.
    fn shoulder_width(&self, ground: &impl Surface, verge: DVec2, way: DVec2, level: f64) -> f64 {
        let step = self.width.max(ground.grid().cell_size().max_element());
        let meets = |out: &f64| {
            let height = ground.height_at(verge + way * *out);
            height.is_none_or(|height| (height - level).abs() <= self.shoulder * out)
        };
        // On a hillside steeper than the shoulder the two never meet, and the cutting steepens.
        let steepened =
            || step + (ground.height_at(verge).unwrap_or(level) - level).abs() / self.shoulder;
        let most = (4.0 * steepened()).min(f64::from(WIDEST_SHOULDER) * step);
        (1..)
            .map(|count| f64::from(count) * step)
            .find(|out| *out >= most || meets(out))
            .unwrap_or(most)
    }
}

impl RoadCourse {
    /// What it was planned from.
    pub fn road(&self) -> &Road {
        &self.road
    }

    /// Evenly spaced points down the middle of its surface, in metres.
    pub fn line(&self) -> &[DVec3] {
        &self.line
    }

    /// Metres by which its ends miss the ground, because it is too short to climb within its grade.
    pub fn miss(&self) -> f64 {
        self.miss
    }

    /// The samples that it may change; `None` if it passes between them all.
    pub fn window(&self) -> Option<Window> {
        self.sections.span(&self.grid).map(Span::window)
    }

    /// Whether its earthworks may reach an XZ position.
    pub fn is_near(&self, position: DVec2) -> bool {
        let reach = self.sections.discs().next().map_or(0.0, |(_, radius)| radius);
        self.line.iter().any(|it| it.xz().distance(position) < reach)
    }

    /// Metres from an XZ position to the edge of its surface, and negative on that. `None` if its
    /// earthworks do not reach there.
    pub fn distance_to(&self, position: DVec2) -> Option<f64> {
        Some(self.sections.nearest(position)?.0 - 0.5 * self.road.width)
    }

    /// Cuts and fills any patch of the heights that it was planned on.
    pub fn build(&self, patch: &mut Patch<f32>) -> Result<(), Error> {
        require(patch.grid() == self.grid, "patch", "on the grid that the road was planned on")?;
        self.sections.shape(patch, |old, place| {
            let (built, share) = (self.built(old, place), self.spared_share(place.position));
            if share > 0.0 { built.lerp(old, share) } else { built }
        });
        Ok(())
    }

    /// The share of each texel of `window` that lies within `verge` metres of its surface, from 0
    /// to 255. `window` is at a level from −8 to 24.
    pub fn cover(&self, window: Window, verge: f64) -> Result<Map<u8>, Error> {
        let texel = self.grid.cell_size().max_element() * window.stride();
        let half = 0.5 * self.road.width + verge;
        self.sections.map(&self.grid, window, |place| {
            let within = |edge: f64| ((edge - place.distance) / texel + 0.5).clamp(0.0, 1.0);
            within(half) - within(-half)
        })
    }

    /// The same road on another grid over the same ground.
    pub fn on_grid(&self, grid: Grid) -> Self {
        Self { grid, ..self.clone() }
    }

    pub(crate) fn sections(&self) -> &Sections {
        &self.sections
    }

    /// From 0 to 1: how far the ground at `position` stays as it was.
    fn spared_share(&self, position: DVec2) -> f64 {
        let fade = self.grid.cell_size().max_element();
        let share = |area: &Area| 1.0 - ease(area.distance_to(position, fade) / fade);
        self.spared.iter().map(share).fold(0.0, f64::max)
    }

    fn built(&self, old: f64, place: &Place) -> f64 {
        let (Section { level, half_width, reach, .. }, out) = (place.section, place.inland());
        if out <= 0.0 {
            return level;
        }
        // Rounded where it meets the ground, and wholly the ground's by the end of its reach.
        let (room, gap) = (self.road.shoulder * out, old - level);
        let shoulder = level + gap / (1.0 + (gap / room).powi(4)).sqrt().sqrt();
        shoulder.lerp(old, ease(2.0 * out / (reach - half_width) - 1.0))
    }
}
