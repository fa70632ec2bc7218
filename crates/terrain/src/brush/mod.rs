//! Brushes for heights, layer weights and colour.

mod frame;
mod paint;
mod sculpt;
mod sculpture;
mod smooth;
mod stroke;
mod work;

use std::sync::Arc;

use glam::{DVec2, UVec2};

use crate::error::{Error, require, require_length, require_offset};
use crate::patch::Span;
use crate::rows::for_each_row;
use crate::scatter::ease;
use crate::{BlendMap, Grid, Patch, Window};
pub use frame::BrushFrame;
pub use sculpt::Sculpt;
pub use sculpture::Sculpture;
pub use stroke::Stroke;
pub use work::{Brushwork, Paint};

/// A round brush.
///
/// ```
/// use tarnfall_terrain::{Brush, Grid, Heightfield, Sculpt, Stroke, Surface, glam::DVec2};
///
/// let mut field = Heightfield::flat(Grid::new(129, 129, DVec2::ONE)?);
/// let mut stroke = Stroke::new(Brush::new(10.0))?;
/// for cursor in [DVec2::new(-30.0, 0.0), DVec2::new(30.0, 0.0)] {
///     for dab in stroke.move_to(cursor)? {
///         dab.sculpt(Sculpt::Raise, &mut (&mut field).into())?;
///     }
/// }
/// assert!(field.height_at(DVec2::ZERO) > Some(1.0));
/// # Ok::<(), tarnfall_terrain::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Brush {
    /// Metres in XZ from its centre to untouched ground.
    pub radius: f64,
    /// How much one dab does at its centre: 0 to 1, 0.5 by default.
    pub strength: f64,
    /// The outer share of the radius over which it fades: 0 is a hard edge, and 1 the default.
    pub falloff: f64,
    /// The share of the radius between a [`Stroke`]'s dabs: 0.01 to 10, 0.25 by default.
    pub spacing: f64,
}

impl Brush {
    /// A soft brush of `radius` metres, at half strength.
    pub fn new(radius: f64) -> Self {
        Self { radius, strength: 0.5, falloff: 1.0, spacing: 0.25 }
    }

    /// One touch at an XZ position in metres.
    pub fn dab(&self, centre: DVec2) -> Result<Dab, Error> {
        self.check()?;
        require_offset(centre.x, "position")?;
        require_offset(centre.y, "position")?;
        Ok(Dab { brush: *self, centre, tip: None })
    }

    fn check(&self) -> Result<(), Error> {
        require_length(self.radius, "radius")?;
        require((0.0..=1.0).contains(&self.strength), "strength", "from 0 to 1")?;
        require((0.0..=1.0).contains(&self.falloff), "falloff", "from 0 to 1")?;
        require((0.01..=10.0).contains(&self.spacing), "spacing", "from 0.01 to 10")
    }
}

/// One touch of a [`Brush`].
#[derive(Debug, Clone, PartialEq)]
pub struct Dab {
    brush: Brush,
    centre: DVec2,
    tip: Option<Arc<BlendMap>>,
}

impl Dab {
    /// The same, with its strength multiplied by an image that spans its diameter, north at the top.
    pub fn with_tip(self, tip: Option<Arc<BlendMap>>) -> Self {
        Self { tip, ..self }
    }

    /// Its XZ position, in metres.
    pub fn centre(&self) -> DVec2 {
        self.centre
    }

    /// The samples of `grid` that it may change; `None` if it misses them all. Painting reads no
    /// others, and [`Dab::reads`] gives those that sculpting does.
    pub fn writes(&self, grid: &Grid) -> Option<Window> {
        self.span(grid).map(Span::window)
    }

    fn span(&self, grid: &Grid) -> Option<Span> {
        Span::between(grid, self.centre - self.brush.radius, self.centre + self.brush.radius)
    }

    /// Calls `change` for each value under the brush, with its sample and the strength there.
    fn touch<T: Send>(&self, patch: &mut Patch<T>, change: impl Fn(&mut T, UVec2, f64) + Sync) {
        let grid = patch.grid();
        let Some(span) = self.span(&grid).and_then(|span| patch.part_of(span)) else { return };
        let Brush { radius, strength, falloff, .. } = self.brush;
        for_each_row(patch.rows_mut(span), &|row, values| {
            for (column, value) in (span.first.x..).zip(values) {
                let sample = UVec2::new(column, span.first.y + row as u32);
                let offset = grid.position_of(sample.as_dvec2()) - self.centre;
                let inside = radius - offset.length();
                if inside > 0.0 {
                    let tip =
                        self.tip.as_ref().map_or(1.0, |it| it.at(0.5 + 0.5 * offset / radius));
                    change(
                        value,
                        sample,
                        strength * f64::from(tip) * ease(inside / (falloff * radius).abs()),
                    );
                }
            }
        });
    }
}
