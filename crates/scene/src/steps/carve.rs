//! `kind = "carve"`.

use glam::{DVec3, Vec3Swizzles};
use tarnfall_terrain::{BezierPath, Carve, SharedStep, Step};

use super::kind::{MakesStep, Role, Surroundings};
use crate::error::Result;
use crate::handles::{EditingMap, Handle, Part, to_centimetres};
use crate::schema::LandSize;
use crate::schema::macros::keys;
use crate::schema::values::{Point, Positive};

keys! {
    /// Pulls the ground to the height of a curve. At a distance d from its nearest point, of height b,
    /// the ground becomes (1 − w) × b + w × old, with w = 1 − cos(min(d / radius, 1) × π/2).
    #[serde(default)]
    pub struct CarveKeys {
        /// A cubic Bézier: 4 points, and then 3 more for each segment.
        #[key(unit = "m")]
        pub points: Vec<Point>,
        /// From the curve to untouched ground.
        #[key(unit = "m", slider = LandSize::lengths)]
        pub radius: Positive = Positive(14.0),
    }
}

impl MakesStep for CarveKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let path = BezierPath::new(self.points.iter().copied().map(DVec3::from).collect())?;
        Ok(vec![Carve::new(path, self.radius.0).shared()])
    }

    fn role(&self) -> Role {
        Role::Feature
    }

    fn handles(&self, _: &EditingMap) -> Vec<Handle> {
        let handle = |(index, point): (usize, &Point)| Handle {
            part: Part::Bezier(index),
            position: DVec3::from(*point).xz(),
        };
        self.points.iter().enumerate().map(handle).collect()
    }

    fn move_handle(&mut self, handle: Handle, _: &EditingMap) {
        let Part::Bezier(index) = handle.part else { return };
        let Some(&point) = self.points.get(index) else { return };
        let shift = (handle.position - DVec3::from(point).xz()).extend(0.0).xzy();
        // A point takes its two inner neighbours along, so that the curve stays smooth.
        let reach = usize::from(index % 3 == 0);
        for moved in
            self.points.iter_mut().take(index + reach + 1).skip(index.saturating_sub(reach))
        {
            *moved = (DVec3::from(*moved) + shift).map(to_centimetres).into();
        }
    }

    fn remove_handle(&mut self, part: Part) -> bool {
        let (Part::Bezier(index), 5..) = (part, self.points.len()) else { return false };
        let first = ((index + 1) / 3 * 3).saturating_sub(1).min(self.points.len() - 3);
        self.points.drain(first..first + 3);
        true
    }
}
