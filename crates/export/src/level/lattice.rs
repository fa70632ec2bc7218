//! The sizes that each engine accepts, the tiles of a large export, and resampling onto them.

use glam::{DVec2, IVec2, UVec2};
use tarnfall_terrain::{Grid, Window};

use super::Engine;
use crate::Result;
use tarnfall_scene::Problem;

/// A size may keep this share of the ground's width, so that 1025 samples become Unreal's 1009.
const LEAST_KEPT: f64 = 0.96;
/// Metres between vertices that Terrain3D allows, and the steps in which it takes them.
const GODOT_SPACINGS: [f64; 2] = [0.25, 100.0];
const GODOT_STEP: f64 = 0.05;
const MOST_TILES: u32 = 4096;
/// Of a cell, for rounding errors.
const SLACK: f64 = 1e-6;

/// Evenly spaced points over the ground. They may stop short of its edges, or run on past them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lattice {
    grid: Grid,
    /// In the ground's samples: the first point, and the way from it to the last.
    first: DVec2,
    span: DVec2,
    /// In all, and in one tile. The last tiles may be smaller.
    pub samples: UVec2,
    pub tile: UVec2,
    /// The rows or columns that two neighbours both hold: 1 or 0.
    pub overlap: u32,
}

/// Interpolates a block of a [`Lattice`] from the ground's own texels.
pub struct Sampler {
    /// What to derive.
    pub window: Window,
    /// For each column and each row, its place in that.
    places: [Vec<Tap>; 2],
}

/// Between two texels.
#[derive(Clone, Copy)]
struct Tap {
    first: usize,
    second: usize,
    share: f32,
}

impl Engine {
    /// Samples on the longer side of one terrain, from the fewest up. glTF takes any number.
    fn sides(self) -> Vec<u32> {
        match self {
            Self::Unreal => vec![127, 253, 505, 1009, 2017, 4033, 8129],
            Self::Unity | Self::Gltf | Self::Web => {
                (5..=12).map(|power| (1 << power) + 1).collect()
            }
            Self::Godot => (1..=32).map(|regions| 256 * regions).collect(),
        }
    }

    /// Metres between its samples: the ground's own where it can take them, and the same both ways.
    fn cell_size(self, grid: Grid) -> DVec2 {
        let own = grid.cell_size().min_element();
        let [least, most] = GODOT_SPACINGS;
        let is_step = (own / GODOT_STEP - (own / GODOT_STEP).round()).abs() < SLACK;
        match self {
            Self::Gltf => grid.cell_size(),
            Self::Godot if is_step => DVec2::splat(own.clamp(least, most)),
            Self::Godot => DVec2::splat(((own / least).floor() * least).clamp(least, most)),
            _ => DVec2::splat(own),
        }
    }

    fn usual_tile(self) -> u32 {
        match self {
            Self::Unreal => 2017,
            Self::Unity => 2049,
            Self::Godot => 2048,
            Self::Gltf | Self::Web => 1025,
        }
    }
}

impl Lattice {
    /// With the spacing of `grid`, padded or cropped to a size that `engine` takes: in one piece if it takes one so large and no `tile`
    /// is asked for.
    pub fn fitted(grid: Grid, engine: Engine, tile: Option<u32>) -> Result<Self> {
        let sides = engine.sides();
        if let Some(tile) = tile.filter(|it| !sides.contains(it)) {
            let sides = Vec::from_iter(sides.iter().map(u32::to_string)).join(", ");
            return Err(Problem::Unsuited(format!("--tile-size {tile} must be one of {sides}")));
        }
        let (cell, overlap) = (engine.cell_size(grid), u32::from(engine != Engine::Godot));
        let own = (grid.extent() / cell + SLACK).floor().max(DVec2::ONE);
        let is_cropped = matches!(engine, Engine::Unreal | Engine::Unity);
        let needed = if is_cropped { LEAST_KEPT * own } else { own };
        let holds = |side: &u32| f64::from(side - 1) >= needed.max_element();
        let side = tile.or(sides.into_iter().find(holds)).unwrap_or(engine.usual_tile());
        let pitch = f64::from(side - overlap);
        let multiples = |unit: f64| (needed / unit).ceil() * unit;
        let cells = match engine {
            Engine::Gltf | Engine::Web => own,
            Engine::Godot => ((own + 1.0) / 256.0).ceil() * 256.0 - 1.0,
            Engine::Unreal if holds(&side) => {
                let cells = multiples(unreal_component(side).into());
                DVec2::select(
                    cells.cmpeq(DVec2::splat(cells.max_element())),
                    DVec2::splat(pitch),
                    cells,
                )
            }
            Engine::Unreal | Engine::Unity => multiples(pitch),
        };
        // A crop is taken from both sides. Padding goes to the east and the south.
        let stride = cell / grid.cell_size();
        let (first, span) =
            (((own - cells) / 2.0).floor().max(DVec2::ZERO) * stride, cells * stride);
        let samples = cells.min(DVec2::splat(1e9)).as_uvec2() + 1;
        let lattice =
            Self { grid, first, span, samples, tile: samples.min(UVec2::splat(side)), overlap };
        match lattice.tile_counts().as_u64vec2().element_product() {
            count if count > MOST_TILES.into() => Err(Problem::Unsuited(format!(
                "that would be {count} tiles, and {MOST_TILES} is the most; give a larger \
                 --tile-size, or --resample"
            ))),
            _ => Ok(lattice),
        }
    }

    /// The same tiles, with `side` samples on the longer side of each.
    pub fn resized(self, side: u32) -> Self {
        let pitch = (self.tile - self.overlap).as_dvec2();
        let finer = (pitch / pitch.max_element() * f64::from(side - self.overlap)).round();
        let finer = finer.max(DVec2::splat(2.0));
        let samples = ((self.samples - self.overlap).as_dvec2() * finer / pitch).round().as_uvec2();
        let least = (self.tile_counts() - 1) * finer.as_uvec2() + 1;
        let samples = samples.max(least) + self.overlap;
        Self { samples, tile: finer.as_uvec2() + self.overlap, ..self }
    }

    /// Metres between samples.
    pub fn cell_size(&self) -> DVec2 {
        self.grid.cell_size() * self.span / (self.samples - 1).as_dvec2()
    }

    /// X and Z of a sample, in metres from the middle of the ground.
    pub fn position_of(&self, sample: IVec2) -> DVec2 {
        self.grid.position_of(self.on_ground(sample))
    }

    /// The samples from its first that lie on the ground. The others are padding.
    pub fn unpadded(&self) -> UVec2 {
        let share = (self.grid.cells().as_dvec2() - self.first) / self.span;
        ((share * (self.samples - 1).as_dvec2() + SLACK).as_uvec2() + 1).min(self.samples)
    }

    /// The least and the greatest X and Z of what it keeps of the ground, if it is cropped.
    pub fn crop(&self) -> Option<[DVec2; 2]> {
        let (last, cells) = (self.first + self.span, self.grid.cells().as_dvec2());
        let is_cropped = (cells - self.span).max_element() >= 1.0;
        is_cropped.then(|| [self.first, last.min(cells)].map(|at| self.grid.position_of(at)))
    }

    /// In the ground's own samples.
    fn on_ground(&self, sample: IVec2) -> DVec2 {
        self.first + sample.as_dvec2() * self.span / (self.samples - 1).as_dvec2()
    }

    pub fn tile_counts(&self) -> UVec2 {
        let pitch = self.tile - self.overlap;
        (self.samples - self.overlap + pitch - 1) / pitch
    }

    /// The column and row of each tile, row by row from the north.
    pub fn tiles(&self) -> impl Iterator<Item = UVec2> + use<> {
        let counts = self.tile_counts();
        (0..counts.y).flat_map(move |row| (0..counts.x).map(move |it| UVec2::new(it, row)))
    }

    /// The samples of one of [`Lattice::tiles`].
    pub fn window_of(&self, tile: UVec2) -> Window {
        let origin = tile * (self.tile - self.overlap);
        Window { level: 0, origin: origin.as_ivec2(), size: self.tile.min(self.samples - origin) }
    }

    /// The ground's level whose texels are at least as close together as these samples.
    pub fn level(&self) -> i32 {
        let stride = (self.cell_size() / self.grid.cell_size()).min_element();
        (stride.log2() + 0.06).floor() as i32
    }

    /// For `block`, from texels at `level`. A sample's value is the same in any block, and padding
    /// repeats the edge.
    pub fn sampler(&self, block: Window, level: i32) -> Sampler {
        let cells = self.grid.cells().as_dvec2();
        let place = |at: IVec2| self.on_ground(at).min(cells) / f64::from(level).exp2();
        let origin = place(block.origin).floor().as_ivec2();
        let last = place(block.origin + block.size.as_ivec2() - 1).ceil().as_ivec2();
        let taps = |axis: usize| {
            let tap = |step: i32| {
                let at = place(block.origin + step)[axis];
                let [first, second] =
                    [at.floor(), at.ceil()].map(|it| (it as i32 - origin[axis]) as usize);
                Tap { first, second, share: at.fract() as f32 }
            };
            (0..block.size[axis] as i32).map(tap).collect()
        };
        let window = Window { level, origin, size: (last + 1 - origin).as_uvec2() };
        Sampler { window, places: [0, 1].map(taps) }
    }
}

/// Quads on the side of a component, in a landscape with `side` samples on its longer side.
pub fn unreal_component(side: u32) -> u32 {
    if side == 8129 { 254 } else { 126 }
}

impl Sampler {
    /// `value` is given the index of a texel of the window.
    pub fn read(&self, value: impl Fn(usize) -> f32) -> Vec<f32> {
        let ([columns, rows], width) = (&self.places, self.window.size.x as usize);
        let between = |first: f32, second: f32, share: f32| first + (second - first) * share;
        let sample = |x: &Tap, z: &Tap| {
            let [north, south] = [z.first, z.second].map(|row| {
                between(value(row * width + x.first), value(row * width + x.second), x.share)
            });
            between(north, south, z.share)
        };
        rows.iter().flat_map(|z| columns.iter().map(move |x| sample(x, z))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(size: [u32; 2], engine: Engine, tile: Option<u32>) -> Lattice {
        Lattice::fitted(Grid::paged(size[0], size[1], DVec2::ONE).unwrap(), engine, tile).unwrap()
    }

    #[test]
    fn each_engine_gets_a_size_that_it_accepts() {
        let cases = [
            ([1025, 1025], Engine::Unreal, [1009, 1009], [1, 1]),
            ([1201, 601], Engine::Unreal, [2017, 631], [1, 1]),
            ([3, 2], Engine::Unreal, [127, 127], [1, 1]),
            ([16385, 8193], Engine::Unreal, [2017, 2017], [8, 4]),
            ([1201, 301], Engine::Unity, [2049, 2049], [1, 1]),
            ([8193, 8193], Engine::Unity, [2049, 2049], [4, 4]),
            ([1025, 513], Engine::Godot, [1280, 768], [1, 1]),
            ([1201, 301], Engine::Gltf, [1201, 301], [1, 1]),
            ([5000, 301], Engine::Gltf, [1025, 301], [5, 1]),
        ];
        for (size, engine, tile, counts) in cases {
            let lattice = fitted(size, engine, None);
            assert_eq!((lattice.tile, lattice.tile_counts()), (tile.into(), counts.into()));
            assert_eq!(lattice.cell_size(), DVec2::ONE);
            for side in [16, 333, 4096] {
                assert_eq!(lattice.resized(side).tile_counts(), counts.into());
            }
        }
    }
}
