//! `kind = "river"`.

use glam::DVec2;
use tarnfall_terrain::{Bends, River, SharedStep, Step};

use super::kind::{MakesStep, Role, Surroundings};
use crate::error::Result;
use crate::handles::{EditingMap, Handle, Part, to_centimetres};
use crate::place::Place;
use crate::schema::Scale;
use crate::schema::macros::{choices, keys};
use crate::schema::values::{Positive, Share};
use crate::shapes::VectorFileKeys;

/// A width's handle stands this many widths from its point, to keep clear of it.
const WIDTH_LEVER: f64 = 3.0;

keys! {
    /// A bed that only descends, with its water.
    #[serde(default)]
    #[sets(River, usually = River::new(Vec::new(), 8.0, 2.0))]
    pub struct RiverKeys {
        /// 2 to 1,000 places, from source to mouth.
        #[key(unit = "m", replaces = &["file"])]
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub points: Vec<Place>,
        /// Each line of this vector file is one, cut to the terrain. There may be 1,000.
        #[key(replaces = &["points", "widths"])]
        pub file: Option<VectorFileKeys>,
        /// It varies a little and is less at the source, but is at least two cells.
        #[key(unit = "m", replaces = &["widths"], slider = |land| Scale::Log(land.cell..=64.0 * land.cell))]
        pub width: Positive = Positive(8.0),
        /// One for each point, in place of `width`.
        #[key(unit = "m")]
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub widths: Vec<Positive>,
        /// Of its water.
        #[key(unit = "m", fitted = "√(width / 2)", slider = |land| Scale::Log(0.05 * land.cell..=8.0 * land.cell))]
        pub depth: Option<Positive> => depth,
        /// Leaves its bed with no water, as a wash.
        pub dry: Option<bool> => is_dry,
        /// It winds between its points, where the ground is gentle. The editor gives 0.5.
        pub meander: Option<Share> => meander,
        /// The shape of its meanders: loops that lean and differ, or a regular wave.
        #[key(default = "wild")]
        pub bends: Option<BendsKey> => bends,
        /// Leaves its points for the lowest way near them, which is the valley that it was meant for.
        pub snap: Option<bool> => snap,
        /// Bars and bays in its banks, a spring at its source, and a dry end that dwindles away. The
        /// editor gives 0.7.
        pub roughness: Option<Share> => roughness,
        /// Of its bends and banks.
        pub seed: Option<u64> => seed,
    }
}

choices!(pub enum BendsKey as Bends { Wild = "wild", Even = "even", });

impl RiverKeys {
    /// One that winds between uneven banks, `width` metres apart.
    pub fn wild(width: f64) -> Self {
        Self {
            width: Positive::nearest(width),
            meander: Some(Share(0.5)),
            roughness: Some(Share(0.7)),
            ..Self::default()
        }
    }

    fn width_at_each_point(&self) -> Vec<Positive> {
        if self.widths.is_empty() {
            vec![self.width; self.points.len()]
        } else {
            self.widths.clone()
        }
    }

    fn river(&self) -> River {
        let widths = Vec::from_iter(self.widths.iter().map(|width| width.0));
        let width = if widths.is_empty() {
            self.width.0
        } else {
            widths.iter().sum::<f64>() / widths.len() as f64
        };
        let mut river = self.applied_to(River::new(Vec::new(), width, (width / 2.0).sqrt()));
        river.widths = widths;
        river
    }
}

impl MakesStep for RiverKeys {
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let along = |points| {
            let mut river = self.river();
            river.points = points;
            river.water_level = around.water_level;
            river.shared()
        };
        Ok(around
            .places
            .courses(&self.points, self.file.as_ref())?
            .into_iter()
            .map(along)
            .collect())
    }

    fn role(&self) -> Role {
        Role::River
    }

    fn handles(&self, map: &EditingMap) -> Vec<Handle> {
        let points = map.handles_of(&self.points, Part::Point);
        let position = |index: usize| points[index.min(points.len() - 1)].position;
        let width_handle = |(index, width): (usize, Positive)| {
            let along = position(index + 1) - position(index.saturating_sub(1));
            let aside = along.normalize_or(DVec2::X).perp() * WIDTH_LEVER * width.0;
            Handle { part: Part::Width(index), position: position(index) + aside }
        };
        let widths = (0..points.len()).zip(self.width_at_each_point()).map(width_handle);
        points.iter().copied().chain(widths).collect()
    }

    fn move_handle(&mut self, handle: Handle, map: &EditingMap) {
        let Part::Width(index) = handle.part else { return handle.move_in(&mut self.points) };
        self.widths = self.width_at_each_point();
        let point = self.points.get(index).and_then(|place| map.locate(*place));
        if let Some((width, point)) = self.widths.get_mut(index).zip(point) {
            *width =
                Positive::nearest(to_centimetres(handle.position.distance(point) / WIDTH_LEVER));
        }
    }

    fn insert_handle(&mut self, handle: Handle) -> bool {
        if let Part::Point(index) = handle.part
            && let Some(&width) = self.widths.get(index)
        {
            self.widths.insert(index, width);
        }
        handle.insert_in(&mut self.points)
    }

    fn remove_handle(&mut self, part: Part) -> bool {
        if let Part::Width(_) = part {
            self.widths.clear();
            return true;
        }
        part.remove_from(&mut self.widths, 2);
        part.remove_from(&mut self.points, 2)
    }
}
