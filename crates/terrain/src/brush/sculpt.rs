use glam::{DVec2, DVec3, FloatExt, UVec2, Vec3Swizzles};

use super::Dab;
use super::smooth::Smoothed;
use crate::error::{Error, require, require_length, require_offset};
use crate::patch::Span;
use crate::spline::approach;
use crate::{Erosion, Grid, Heightfield, Patch, Window, scatter};

/// What a dab at full strength adds or takes, as a share of its radius.
const RISE: f64 = 0.1;

/// What a [`Dab`] does to heights.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Sculpt {
    /// Adds a tenth of the radius at full strength.
    Raise,
    /// Takes a tenth of the radius at full strength.
    Lower,
    /// Draws each height to the mean within an eighth of the radius, or one cell.
    Smooth,
    /// Draws the ground to one height.
    Flatten {
        /// In metres; usually the ground's where the stroke began.
        height: f64,
    },
    /// Adds fractal noise that is fixed to the ground, so that dabs build on each other. At full
    /// strength it is within a tenth of the wavelength.
    Noise {
        /// The same seed gives the same pattern.
        seed: u64,
        /// Metres between the largest features.
        wavelength: f64,
    },
    /// Cuts gullies and drains hollows, as [`Erosion`] does to all the land.
    Erode,
    /// Draws the ground to an even slope between two points, and level beyond them.
    Ramp {
        /// In metres.
        from: DVec3,
        /// In metres.
        to: DVec3,
    },
}

impl Sculpt {
    /// Whether what it does depends on the ground round each sample.
    pub(super) fn reads_ground(self) -> bool {
        matches!(self, Self::Smooth | Self::Erode)
    }

    /// For one that replaces the ground: its height in metres at any XZ position.
    pub(super) fn target(self) -> Result<Option<impl Fn(DVec2) -> f64 + Sync>, Error> {
        let (from, to) = match self {
            Self::Flatten { height } => (DVec3::Y * height, DVec3::Y * height),
            Self::Ramp { from, to } => (from, to),
            _ => return Ok(None),
        };
        [from, to]
            .iter()
            .flat_map(DVec3::to_array)
            .try_for_each(|metres| require_offset(metres, "height"))?;
        Ok(Some(move |position| from.y.lerp(to.y, approach(from.xz(), to.xz(), position).0)))
    }
}

impl Dab {
    /// The samples of `grid` that sculpting with `tool` reads. They include [`Dab::writes`].
    pub fn reads(&self, grid: &Grid, tool: Sculpt) -> Option<Window> {
        let span = self.span(grid)?;
        let smooths = tool == Sculpt::Smooth;
        Some(if smooths { Smoothed::source(grid, span, self.brush.radius) } else { span }.window())
    }

    /// Changes the heights of `patch`, in metres. No-data stays no-data.
    ///
    /// [`Sculpt::Smooth`] and [`Sculpt::Erode`] fail unless `patch` holds all of [`Dab::reads`]. The other tools work on
    /// any part.
    pub fn sculpt(&self, tool: Sculpt, patch: &mut Patch<f32>) -> Result<(), Error> {
        let (grid, radius) = (patch.grid(), self.brush.radius);
        match tool {
            Sculpt::Raise => self.draw(patch, |_, old| old + RISE * radius),
            Sculpt::Lower => self.draw(patch, |_, old| old - RISE * radius),
            Sculpt::Smooth => {
                if let Some(span) = self.span(&grid) {
                    let smoothed = Smoothed::of(patch, span, radius)?;
                    self.draw(patch, |sample, _| smoothed.at(sample));
                }
            }
            Sculpt::Erode => {
                if let Some(span) = self.span(&grid) {
                    let eroded = eroded(patch, span, radius)?;
                    let index = |at: UVec2| (at.y * span.size().x + at.x) as usize;
                    self.draw(patch, |sample, _| eroded[index(sample - span.first)].into());
                }
            }
            Sculpt::Flatten { .. } | Sculpt::Ramp { .. } => {
                if let Some(target) = tool.target()? {
                    self.draw(patch, |sample, _| target(grid.position_of(sample.as_dvec2())));
                }
            }
            Sculpt::Noise { seed, wavelength } => {
                require_length(wavelength, "wavelength")?;
                // Octaves under two cells would only alias.
                let cells = wavelength / grid.cell_size().max_element();
                let scales = [1.0, 2.1, 4.3, 8.9];
                let scales = &scales[..scales.partition_point(|scale| cells >= 2.0 * scale).max(1)];
                self.draw(patch, |sample, old| {
                    let at = grid.position_of(sample.as_dvec2()) / wavelength;
                    let octave =
                        |scale: &f64| scatter::smooth(seed ^ scale.to_bits(), at * scale) / scale;
                    old + 0.5 * RISE * wavelength * scales.iter().map(octave).sum::<f64>()
                });
            }
        }
        Ok(())
    }

    /// Draws each height towards what `target` makes of its sample and itself.
    fn draw(&self, patch: &mut Patch<f32>, target: impl Fn(UVec2, f64) -> f64 + Sync) {
        self.touch(patch, |height, sample, strength| {
            if height.is_finite() {
                let old = f64::from(*height);
                *height = old.lerp(target(sample, old), strength) as f32;
            }
        });
    }
}

/// The heights of `span` after a short erosion, with valleys that suit a brush of `radius` metres.
fn eroded(patch: &mut Patch<f32>, span: Span, radius: f64) -> Result<Vec<f32>, Error> {
    require(patch.part_of(span) == Some(span), "patch", "all that the dab reads")?;
    let heights = Vec::from_iter(patch.rows_mut(span).into_iter().flatten().map(|height| *height));
    if span.size().min_element() < 2 || heights.iter().all(|height| height.is_nan()) {
        return Ok(heights);
    }
    let grid = Grid::new(span.size().x, span.size().y, patch.grid().cell_size())?;
    let mut field = Heightfield::new(grid, heights)?;
    Erosion { strength: 0.4, valley_spacing: Some(0.7 * radius), ..Erosion::new(0) }
        .apply(&mut field)?;
    Ok(field.into_heights())
}
