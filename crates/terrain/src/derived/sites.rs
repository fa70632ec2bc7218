//! The ground, and any [`Mask`], at places that need not be samples.

use glam::{DVec2, FloatExt, IVec2, Vec2};

use super::mask::Readings;
use crate::simplex::speckle;
use crate::surface::height_in_cell;
use crate::{Grid, Mask, Surface, Survey, Window};

/// What the ground is like at some places. Each list has one value for each of them.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Sites {
    /// In XZ, in metres.
    pub positions: Vec<DVec2>,
    /// True metres, on the triangles of the level that was read; NaN in holes and off the grid.
    pub altitude: Vec<f32>,
    /// In degrees.
    pub slope: Vec<f32>,
    /// As [`Mask::curvature`].
    pub curvature: Vec<f32>,
    /// As [`Mask::shelter`]; 0 unless it was asked for.
    pub shelter: Vec<f32>,
    /// The normal's part towards the north, roughly.
    pub northward: Vec<f32>,
    grid: Grid,
    window: Window,
    taps: Vec<Tap>,
}

/// A place among the texels of a window.
#[derive(Debug, Clone, Copy)]
struct Tap {
    north_west: usize,
    within: Vec2,
}

impl Survey<'_> {
    /// Reads the ground at `positions` from the samples of `level`. It takes time for the whole
    /// rectangle round them, so keep them close together. A value depends on its own place alone.
    pub fn sites(&mut self, positions: Vec<DVec2>, level: u32, reads_shelter: bool) -> Sites {
        let (grid, stride) = (self.terrain.grid(), f64::from(level).exp2());
        let last = grid.cells().as_dvec2();
        let texel = |at: &DVec2| grid.sample_at(*at).clamp(DVec2::ZERO, last) / stride;
        let last_cell = (last / stride).ceil() - 1.0;
        let cell = |at: &DVec2| texel(at).min(last_cell).as_ivec2();
        let origin = positions.iter().map(cell).reduce(IVec2::min).unwrap_or_default();
        let end = positions.iter().map(cell).fold(origin, IVec2::max) + 2;
        let window = Window { level: level as i32, origin, size: (end - origin).as_uvec2() };

        let (terms, heights) =
            self.unexaggerated(|it| (it.terms(window, None, reads_shelter), it.heights(window)));
        let tap = |at: &DVec2| Tap {
            north_west: heights.index(cell(at)),
            within: (texel(at) - cell(at).as_dvec2()).as_vec2(),
        };
        let taps = Vec::from_iter(positions.iter().map(tap));
        let height = |(tap, at): (&Tap, &DVec2)| {
            let corners = tap.corners(window).map(|index| heights.texels[index]);
            let is_on_grid = at.abs().cmple(grid.extent() / 2.0).all();
            let is_ground = is_on_grid && corners.iter().all(|corner| corner.is_finite());
            if is_ground { height_in_cell(corners, tap.within.as_dvec2()) as f32 } else { f32::NAN }
        };
        let [slope, curvature, shelter, northward] =
            [terms.slope, terms.curvature, terms.shelter, terms.northward]
                .map(|map| blend(&taps, window, |index| map.texels[index]));
        let altitude = taps.iter().zip(&positions).map(height).collect();
        Sites { positions, altitude, slope, curvature, shelter, northward, grid, window, taps }
    }
}

impl Sites {
    /// The texels round them.
    pub fn window(&self) -> Window {
        self.window
    }

    /// Interpolates a map of [`Sites::window`], given as the value at each index of its texels.
    pub fn read(&self, value: impl Fn(usize) -> f32) -> Vec<f32> {
        blend(&self.taps, self.window, value)
    }

    /// The value of `mask`. `seed` chooses its noise, and `layer` gives a named layer's weights here.
    pub fn shares(&self, mask: &Mask, seed: u64, layer: impl Fn(&str) -> Vec<f32>) -> Vec<f32> {
        let noise = [0, 1].map(|stream| match mask.reads_noise() {
            true => self.by_rows(|start, row| {
                speckle(seed, stream, start, self.window.stride(), row);
            }),
            false => vec![0.0; self.taps.len()],
        });
        let Self { altitude, slope, curvature, shelter, northward, .. } = self;
        let noise = noise.each_ref().map(Vec::as_slice);
        let mut shares = vec![0.0; self.taps.len()];
        let readings = Readings { altitude, slope, curvature, shelter, northward, noise };
        mask.start(&readings, 0, &mut shares);
        let apply_maps = |part: &Mask, shares: &mut [f32]| {
            let painted = part.blend_map.as_ref().map(|map| {
                let mut map = map.over(&self.grid, self.window);
                self.by_rows(|start, row| map.apply(start.y, row))
            });
            for weights in painted.into_iter().chain(part.layer.as_deref().map(&layer)) {
                shares.iter_mut().zip(weights).for_each(|(share, weight)| *share *= weight);
            }
        };
        let position = |at: usize| self.positions[at];
        apply_maps(mask, &mut shares);
        mask.apply_any(&readings, 0, &apply_maps, &position, &mut shares);
        mask.finish(position, &mut shares);
        shares
    }

    /// Interpolates a map whose rows start as ones, and are changed by `fill`.
    fn by_rows(&self, mut fill: impl FnMut(IVec2, &mut Vec<f32>)) -> Vec<f32> {
        let mut texels = Vec::with_capacity(self.window.area());
        for row in self.window.origin.y..self.window.end().y {
            let mut values = vec![1.0; self.window.size.x as usize];
            fill(self.window.origin.with_y(row), &mut values);
            texels.append(&mut values);
        }
        self.read(|index| texels[index])
    }
}

impl Tap {
    fn corners(&self, window: Window) -> [usize; 4] {
        let width = window.size.x as usize;
        [0, 1, width, width + 1].map(|offset| self.north_west + offset)
    }
}

fn blend(taps: &[Tap], window: Window, value: impl Fn(usize) -> f32) -> Vec<f32> {
    let blended = |tap: &Tap| {
        let [north_west, north_east, south_west, south_east] = tap.corners(window).map(&value);
        let Vec2 { x, y } = tap.within;
        north_west.lerp(north_east, x).lerp(south_west.lerp(south_east, x), y)
    };
    taps.iter().map(blended).collect()
}
