//! Reads the octaves at the samples of the fine grid.

use std::any::Any;
use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};

use super::blocks::Blocks;
use super::inset::Inset;
use super::octave::mix;
use super::plane::Square;
use super::shores::Shores;
use crate::endless::shaped_window;
use crate::resample::cubic_weights;
use crate::tiles::Samples;
use crate::{
    Error, Map, SharedStep, Surface, Survey, Tile, TileFault, TileId, TileLayout, TileNodes,
    TileSource, Window,
};

pub struct Refined {
    pub layout: TileLayout,
    pub blocks: Blocks,
    pub steps: Vec<SharedStep>,
    /// Whether it does more than interpolate.
    pub invents: bool,
    pub inset: Option<Inset>,
}

/// Where the texels of a window lie among the source's samples.
struct Places {
    columns: Vec<f64>,
    rows: Vec<f64>,
    /// How many times the source's cells are halved to be as fine as the texels. It may be negative.
    octave: i32,
}

impl Places {
    fn all(&self) -> impl Iterator<Item = DVec2> {
        self.rows.iter().flat_map(|&z| self.columns.iter().map(move |&x| DVec2::new(x, z)))
    }

    /// The source's texels round them, at the level that suits them.
    fn source_window(&self) -> Window {
        let level = (-self.octave).max(0);
        let [first, last] = [
            self.all().next(),
            self.columns.last().zip(self.rows.last()).map(|(&x, &z)| DVec2::new(x, z)),
        ]
        .map(|at| (at.unwrap_or_default() / f64::from(1 << level)).floor().as_ivec2());
        Window { level, origin: first, size: (last - first + 2).as_uvec2() }
    }
}

impl Refined {
    fn places(&self, window: Window) -> Places {
        let (fine, coarse) = (self.layout.grid, self.blocks.source.grid());
        let along = |axis: usize| {
            let place = |texel: i32| {
                let sample = DVec2::splat(f64::from(texel) * window.stride());
                coarse.sample_at(fine.position_of(sample))[axis]
            };
            Vec::from_iter((window.origin[axis]..window.end()[axis]).map(place))
        };
        let divisions = coarse.cell_size() / window.spacing(&fine);
        let octave = (divisions.element_product().log2() / 2.0 + 0.3).floor() as i32;
        Places { columns: along(0), rows: along(1), octave }
    }

    /// In metres, running on under holes.
    fn heights(&self, window: Window) -> Result<Map<f32>, Error> {
        let mut heights = shaped_window(&self.steps, self.layout.grid, window, |window| {
            let places = self.places(window);
            match u32::try_from(places.octave) {
                Ok(octave @ 1..) if self.invents => self.invented(&places, octave),
                _ => self.measured(&places),
            }
        })?;
        self.inset.iter().for_each(|inset| inset.lay_in(&mut heights));
        Ok(heights)
    }

    fn measured(&self, places: &Places) -> Vec<f32> {
        let source = Survey::new(&self.blocks.source).continued(places.source_window());
        let height = |at: DVec2| {
            let at = at / source.window.stride();
            let (corner, within) = (at.floor().as_ivec2(), (at - at.floor()).as_vec2());
            let [north, south] = [corner, corner + IVec2::Y]
                .map(|west| source.run(west, 2))
                .map(|pair| mix(pair[0], pair[1], within.x));
            mix(north, south, within.y)
        };
        places.all().map(height).collect()
    }

    fn invented(&self, places: &Places, octave: u32) -> Vec<f32> {
        let middle = Blocks::middle(&self.blocks.source).as_dvec2();
        let [across, down] =
            [(&places.columns, middle.x), (&places.rows, middle.y)].map(|(all, middle)| {
                let taps = |place: &f64| {
                    let at = (place - middle) * f64::from(1 << octave);
                    (
                        at.floor() as i32 - 1,
                        cubic_weights(at - at.floor()).map(|weight| weight as f32),
                    )
                };
                Vec::from_iter(all.iter().map(taps))
            });
        let origin = IVec2::new(across[0].0, down[0].0);
        let end = IVec2::new(across[across.len() - 1].0, down[down.len() - 1].0) + 4;
        let side = (end - origin).max_element() as usize;
        let lattice = self.blocks.heights(octave, Square { origin, side });

        // Differences from one of the four keep level ground exactly level.
        let cubic = |values: [f32; 4], weights: &[f32; 4]| {
            values[1]
                + [0, 2, 3].iter().map(|&at| weights[at] * (values[at] - values[1])).sum::<f32>()
        };
        let (mut heights, mut line) =
            (Vec::with_capacity(across.len() * down.len()), vec![0.0; side]);
        for (first, weights) in &down {
            let rows = [0, 1, 2, 3].map(|at| lattice.row((first - origin.y) as usize + at));
            for (at, height) in line.iter_mut().enumerate() {
                *height = cubic([rows[0][at], rows[1][at], rows[2][at], rows[3][at]], weights);
            }
            heights.extend(across.iter().map(|(first, weights)| {
                let near = &line[(first - origin.x) as usize..][..4];
                cubic([near[0], near[1], near[2], near[3]], weights)
            }));
        }
        let around = places.source_window().padded(Shores::REACH);
        if let Some(shores) = Shores::find(&Survey::new(&self.blocks.source).continued(around)) {
            heights
                .iter_mut()
                .zip(places.all())
                .for_each(|(own, at)| *own = shores.settle(at, *own));
        }
        heights
    }

    /// For each texel, whether the source's nearest sample has data; `None` if all have.
    fn has_data(&self, window: Window) -> Option<Vec<bool>> {
        if !self.has_holes() {
            return None;
        }
        let source = &self.blocks.source;
        let places = self.places(window);
        let known = Survey::new(source).heights(places.source_window());
        let last = source.grid().cells().as_dvec2();
        let has_data = |at: DVec2| {
            let nearest = (at.clamp(DVec2::ZERO, last) / known.window.stride()).round().as_ivec2();
            known.get(nearest).is_none_or(|height| !height.is_nan())
        };
        let mut all = Map { window, texels: places.all().map(has_data).collect() };
        self.inset.iter().for_each(|inset| inset.lay_holes_in(&mut all));
        Some(all.texels).filter(|all| all.contains(&false))
    }

    fn has_holes(&self) -> bool {
        self.blocks.source.has_holes()
            || self.inset.as_ref().is_some_and(|inset| inset.level.has_holes())
    }

    pub fn with_holes(&self, window: Window) -> Result<Map<f32>, Error> {
        let mut heights = self.heights(window)?;
        let has_data = self.has_data(window).unwrap_or_default();
        for (height, _) in heights.texels.iter_mut().zip(has_data).filter(|(_, has_data)| !has_data)
        {
            *height = f32::NAN;
        }
        Ok(heights)
    }

    /// Metres below which and above which refining takes no ground.
    fn range(&self) -> [f32; 2] {
        let (source, mut bounds) = (self.blocks.source.grid(), self.blocks.source.bounds());
        if let Some(own) = self.inset.as_ref().map(|inset| inset.level.bounds()) {
            (bounds.min, bounds.max) = (bounds.min.min(own.min), bounds.max.max(own.max));
        }
        let slack = source.cell_size().max_element().min(0.05 * (bounds.max.y - bounds.min.y));
        [bounds.min.y - slack / 4.0, bounds.max.y + slack].map(|metres| metres as f32)
    }
}

impl TileSource for Refined {
    fn layout(&self) -> TileLayout {
        self.layout
    }

    fn generator(&self) -> Option<&dyn Any> {
        self.blocks.source.generator()
    }

    fn load(&self, id: TileId) -> Result<Arc<Tile>, TileFault> {
        if !self.layout.contains(id) {
            return Err(TileFault::new(id, "is not in the pyramid"));
        }
        let window = Window { size: UVec2::splat(Tile::SIDE), ..Window::of_tile(id) };
        let heights = self.heights(window).map_err(|error| TileFault::new(id, error))?.texels;
        let samples = Samples::new(heights, self.has_data(window).unwrap_or_default());
        if id.level == 0 {
            return Ok(Arc::new(Tile::measured(&self.layout, id, samples, &[])));
        }
        let nodes = TileNodes::extrapolated(&self.layout, id, &samples.heights, self.range())
            .over_holes(self.has_holes());
        Ok(Arc::new(Tile::new(&self.layout, id, samples, nodes)))
    }
}
