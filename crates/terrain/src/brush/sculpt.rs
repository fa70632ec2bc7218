use glam::{FloatExt, UVec2};

use super::Dab;
use super::smooth::Smoothed;
use crate::error::{Error, require_length, require_offset};
use crate::{Grid, Patch, Window, scatter};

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
    /// [`Sculpt::Smooth`] fails unless `patch` holds all of [`Dab::reads`]. The other tools work on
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
            Sculpt::Flatten { height } => {
                require_offset(height, "height")?;
                self.draw(patch, |_, _| height);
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
