//! `kind = "road"`.

use tarnfall_terrain::{Crossing, Paving, Road, SharedStep, Step};

use super::kind::{MakesStep, Role, Surroundings};
use crate::error::Result;
use crate::handles::{EditingMap, Handle, Part};
use crate::place::Place;
use crate::schema::macros::{choices, keys};
use crate::schema::values::{Amount, Positive, Rgb, Share};
use crate::shapes::VectorFileKeys;

keys! {
    /// A level bed within a grade, which meets the ground at both ends, and joins the roads before it.
    #[serde(default)]
    #[sets(Road, usually = usual())]
    pub struct RoadKeys {
        /// 2 to 1,000 places.
        #[key(unit = "m", replaces = &["file"])]
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub points: Vec<Place>,
        /// Each line of this vector file is one, cut to the terrain. There may be 1,000.
        #[key(replaces = &["points"])]
        pub file: Option<VectorFileKeys>,
        /// Of its surface, which is kept clear of plants. The ground is flat for a cell's
        /// diagonal more on each side.
        #[key(unit = "m", log = [1.0, 40.0])]
        pub width: Option<Positive> => width,
        /// Rise over run along it.
        #[key(within = [0.0, 10.0], linear = [0.0, 0.6])]
        pub max_grade: Option<Amount> => max_grade,
        /// Rise over run of its cuttings and banks.
        #[key(log = [0.1, 4.0])]
        pub shoulder: Option<Positive> => shoulder,
        /// What it is made of.
        pub surface: Option<PavingKey> => surface,
        /// Of that.
        #[key(fitted = "the surface's own")]
        pub color: Option<Rgb>,
        /// How far wheels have worn it.
        pub ruts: Option<Share> => ruts,
        /// Of worn ground on either side.
        #[key(unit = "m", within = [0.0, 20.0], linear = [0.0, 4.0])]
        pub verge: Option<Amount> => verge,
        /// How it gets over the rivers and streams that come before it. Under `bridge`, dry beds and brooks
        /// under 2 m wide get a culvert.
        pub crossing: Option<CrossingKey> => crossing,
    }
}

choices!(pub enum PavingKey as Paving { Gravel = "gravel", Dirt = "dirt", Asphalt = "asphalt", Cobbles = "cobbles", });
choices!(pub enum CrossingKey as Crossing { Bridge = "bridge", Ford = "ford", Culvert = "culvert", });

fn usual() -> Road {
    Road::new(Vec::new(), 6.0)
}

impl MakesStep for RoadKeys {
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let along = |points| {
            let mut road = self.applied_to(usual());
            road.color = self.color.map_or(road.surface.color(), Into::into);
            road.points = points;
            road.shared()
        };
        Ok(around
            .places
            .courses(&self.points, self.file.as_ref())?
            .into_iter()
            .map(along)
            .collect())
    }

    fn role(&self) -> Role {
        Role::Road
    }

    fn handles(&self, map: &EditingMap) -> Vec<Handle> {
        map.handles_of(&self.points, Part::Point)
    }

    fn move_handle(&mut self, handle: Handle, _: &EditingMap) {
        handle.move_in(&mut self.points);
    }

    fn insert_handle(&mut self, handle: Handle) -> bool {
        handle.insert_in(&mut self.points)
    }

    fn remove_handle(&mut self, part: Part) -> bool {
        part.remove_from(&mut self.points, 2)
    }
}
