//! The scene's steps as the terrain crate's.

use std::ops::ControlFlow;

use anyhow::Result;
use glam::{DVec2, DVec3};
use tarnfall_terrain::{
    BezierPath, Bowl, Carve, Erosion, Error, Fade, Gullies, Heightfield, Noise, NoiseStyle, River,
    Shaping, Step, StepError, Traces, Window,
};

use super::SceneFile;
use super::schema::{NoiseStyleKey, Point, StepKeys, apply_keys};

/// Hears the share of the steps that is done, and breaks to cancel them.
pub type Report<'a> = &'a (dyn Fn(f32) -> ControlFlow<()> + Sync);

pub struct Plan<'a> {
    file: &'a SceneFile,
    steps: Vec<Step>,
    first_live: usize,
}

impl<'a> Plan<'a> {
    pub fn of(file: &'a SceneFile) -> Result<Self> {
        let keys = &file.keys.terrain;
        let step = |(index, keys)| file.within(&format!("terrain.steps.{index}"), step(keys, file));
        let mut steps = keys.steps.iter().enumerate().map(step).collect::<Result<Vec<Step>>>()?;
        if let Some(place) = keys.rescale_place() {
            let (scale, offset) = (keys.scale_of_generated(), keys.height_offset.0);
            steps.insert(place, Step::Rescale { scale, offset });
        }
        let first_live = steps.iter().rposition(|step| !step.is_local()).map_or(0, |last| last + 1);
        Ok(Self { file, steps, first_live })
    }

    /// Up to the last that changes all the ground.
    pub fn whole(&self) -> &[Step] {
        &self.steps[..self.first_live]
    }

    /// The curves and brush work after that.
    pub fn live(&self) -> &[Step] {
        &self.steps[self.first_live..]
    }

    pub fn apply_all(&self, field: &mut Heightfield, report: Report<'_>) -> Result<Traces> {
        Step::apply_all(&self.steps, field, report).map_err(|error| self.blame(0, error))
    }

    pub fn apply_whole(&self, field: &mut Heightfield, report: Report<'_>) -> Result<Traces> {
        Step::apply_all(self.whole(), field, report).map_err(|error| self.blame(0, error))
    }

    pub fn apply_live(&self, shaping: &mut Shaping) -> Result<Option<Window>> {
        shaping.set_steps(self.live()).map_err(|error| self.blame_live(error))
    }

    pub fn blame_live(&self, error: StepError) -> anyhow::Error {
        self.blame(self.first_live, error)
    }

    /// Places an error of the step at `index` at its key.
    pub fn blame_step(&self, index: usize, error: Error) -> anyhow::Error {
        let is_after_rescale = self.file.keys.terrain.rescale_place().is_some_and(|it| it < index);
        self.file.blame(&format!("terrain.steps.{}", index - usize::from(is_after_rescale)), error)
    }

    fn blame(&self, first: usize, error: StepError) -> anyhow::Error {
        self.blame_step(first + error.index, error.error)
    }
}

pub(super) fn bezier(points: &[Point]) -> Result<BezierPath, Error> {
    BezierPath::new(points.iter().copied().map(DVec3::from).collect())
}

/// With the default of each key that is not given.
pub fn step(keys: &StepKeys, file: &SceneFile) -> Result<Step, Error> {
    Ok(match keys {
        StepKeys::Bowl(keys) => {
            let mut bowl = Bowl::new(120.0, 80.0);
            apply_keys!(keys => bowl; radius, height);
            Step::Bowl(bowl)
        }
        StepKeys::Noise(keys) => {
            let mut noise = Noise::new(0, 20.0, 150.0);
            apply_keys!(keys => noise; seed, amplitude, wavelength, octaves, gain, warp);
            noise.fade = keys.fade.map(|radii| Fade { inner: radii.least, outer: radii.most });
            noise.style = match keys.style {
                NoiseStyleKey::Fbm => NoiseStyle::Fbm,
                NoiseStyleKey::Ridged => NoiseStyle::Ridged,
            };
            Step::Noise(noise)
        }
        StepKeys::Gullies(keys) => {
            let mut gullies = Gullies::new(0, 12.0, 80.0);
            apply_keys!(keys => gullies; seed, depth, wavelength, octaves);
            Step::Gullies(gullies)
        }
        StepKeys::Erode(keys) => {
            let mut erosion = Erosion::new(0);
            apply_keys!(keys => erosion; seed, strength, sediment, talus_angle);
            erosion.valley_spacing = keys.valley_spacing.map(f64::from);
            erosion.base_level = keys.base_level.map(f64::from);
            Step::Erode(erosion)
        }
        StepKeys::Carve(keys) => Step::Carve(Carve::new(bezier(&keys.points)?, keys.radius())),
        StepKeys::River(keys) => {
            let width = keys.width.map_or(8.0, f64::from);
            let points = keys.points.iter().copied().map(DVec2::from).collect();
            let mut river = River::new(points, width, (width / 2.0).sqrt());
            apply_keys!(keys => river; depth, seed);
            river.water_level = file.keys.water.as_ref().map(|water| water.level.0);
            Step::River(river)
        }
        StepKeys::Sculpt(keys) => {
            Step::Sculpt(file.draft.brushwork.sculpts.get(&keys.name).cloned().unwrap_or_default())
        }
    })
}
