//! The part that says what kind of terrain a world has. Its keys must not change.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tarnfall_terrain::{
    BatchSizes, Bowl, Endless, EndlessStep, Fade, Grid, Noise, NoiseStyle, Terrain, TileLayout,
};

use crate::Problem;

pub(crate) const PART: &str = "terrain";

#[derive(Serialize, Deserialize, PartialEq)]
pub(crate) struct Header {
    size: [u32; 2],
    cell_size: [f64; 2],
    batches: [u32; 2],
    /// If the terrain is generated.
    steps: Option<Vec<Step>>,
    /// If it is empty but for the tiles that are stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    floor: Option<f32>,
}

#[derive(Serialize, Deserialize, PartialEq)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Step {
    Noise {
        seed: u64,
        amplitude: f64,
        wavelength: f64,
        octaves: u32,
        gain: f64,
        ridged: bool,
        warp: f64,
        fade: Option<[f64; 2]>,
    },
    Bowl {
        radius: f64,
        height: f64,
    },
}

impl Header {
    pub fn of_layout(TileLayout { grid, batches }: TileLayout) -> Self {
        Self {
            size: [grid.columns(), grid.rows()],
            cell_size: grid.cell_size().into(),
            batches: [batches.smallest(), batches.largest()],
            steps: None,
            floor: None,
        }
    }

    pub fn of(terrain: &Terrain) -> Result<Self, Problem> {
        let steps = terrain.as_endless().map(|land| land.steps().iter().map(Step::of).collect());
        let (steps, floor) = (steps.transpose()?, terrain.empty_floor());
        Ok(Self { steps, floor, ..Self::of_layout(terrain.layout()) })
    }

    pub fn layout(&self) -> Result<TileLayout, Problem> {
        let ([columns, rows], [min, max]) = (self.size, self.batches);
        Ok(TileLayout {
            grid: Grid::paged(columns, rows, self.cell_size.into()).map_err(Problem::damaged)?,
            batches: BatchSizes::new(min, max).map_err(Problem::damaged)?,
        })
    }

    /// The terrain that the stored tiles are edits to, unless they are all of it.
    pub fn base(&self, budget: u64) -> Result<Option<Terrain>, Problem> {
        let layout = self.layout()?;
        let base = match (&self.steps, self.floor) {
            (Some(steps), _) => {
                let steps = steps.iter().map(Step::restored).collect();
                let land = Endless::new(layout.grid.cell_size(), layout.batches, steps);
                land.and_then(|land| Terrain::paged(Arc::new(land), budget))
            }
            (None, Some(floor)) => Terrain::empty(layout, floor, budget),
            (None, None) => return Ok(None),
        };
        base.map(Some).map_err(Problem::damaged)
    }
}

impl Step {
    fn of(step: &EndlessStep) -> Result<Self, Problem> {
        let stored = match *step {
            EndlessStep::Noise(Noise {
                seed,
                amplitude,
                wavelength,
                octaves,
                gain,
                style,
                warp,
                fade,
                ..
            }) => {
                let (ridged, fade) =
                    (style == NoiseStyle::Ridged, fade.map(|it| [it.inner, it.outer]));
                Some(Self::Noise { seed, amplitude, wavelength, octaves, gain, ridged, warp, fade })
            }
            EndlessStep::Bowl(Bowl { radius, height, .. }) => Some(Self::Bowl { radius, height }),
            _ => None,
        };
        // A setting that this version has no key for must not be dropped in silence.
        let exact = stored.filter(|stored| stored.restored() == *step);
        exact.ok_or_else(|| Problem::Unstorable(format!("the step {step:?}")))
    }

    fn restored(&self) -> EndlessStep {
        match *self {
            Self::Noise { seed, amplitude, wavelength, octaves, gain, ridged, warp, fade } => {
                let mut noise = Noise::new(seed, amplitude, wavelength);
                (noise.octaves, noise.gain, noise.warp) = (octaves, gain, warp);
                noise.style = if ridged { NoiseStyle::Ridged } else { NoiseStyle::Fbm };
                noise.fade = fade.map(|[inner, outer]| Fade { inner, outer });
                EndlessStep::Noise(noise)
            }
            Self::Bowl { radius, height } => EndlessStep::Bowl(Bowl::new(radius, height)),
        }
    }
}
