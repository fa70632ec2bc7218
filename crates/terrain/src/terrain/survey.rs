use fearless_simd::{Level, dispatch};
use glam::{IVec2, Vec3};

use crate::{Map, Surface, Terrain, Tile, TileId, Window};

/// Stands in for holes and for what is off the grid: too low to shade anything.
pub(crate) const NO_GROUND: f32 = -1e15;

/// Derives maps from a terrain, and remembers which heights they were made from.
///
/// It works on the calling thread, which waits for any tile that is paged out, in time linear in a
/// window's texels plus a margin. Windows of 256 to 512 texels a side suit the processor's cache;
/// share those among threads.
///
/// ```
/// use tarnfall_terrain::glam::{DVec2, DVec3, IVec2};
/// use tarnfall_terrain::{BatchSizes, Grid, Heightfield, Survey, Terrain, Window};
///
/// let grid = Grid::new(65, 65, DVec2::ONE)?;
/// let cliff = Heightfield::from_fn(grid, |at| if at.x < 0.0 { 10.0 } else { 0.0 });
/// let terrain = Terrain::new(cliff, BatchSizes::default())?;
/// let from_west = DVec3::new(-1.0, 1.0, 0.0);
/// let light = Survey::new(&terrain).sunlight(Window::whole(&grid, 0), from_west);
/// assert_eq!([36, 46].map(|column| light.get(IVec2::new(column, 9))), [Some(0), Some(255)]);
/// # Ok::<(), tarnfall_terrain::Error>(())
/// ```
pub struct Survey<'a> {
    pub(crate) terrain: &'a Terrain,
    flood: Option<Flood<'a>>,
    /// Whether an exaggerated terrain is read at its true heights.
    is_true: bool,
    pub(crate) footprint: Footprint,
}

/// Raises the heights that are under water to its surface.
type Flood<'a> = &'a dyn Fn(&mut Map<f32>);

/// The heights that a [`Survey`] read. Its maps hold until one of them changes, or the terrain
/// grows past its former [`Terrain::bounds`].
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Footprint(pub(crate) Vec<Window>);

impl Footprint {
    /// Whether a change to the ground in `changed` may outdate the maps.
    pub fn touches(&self, changed: &Window) -> bool {
        self.0.iter().any(|read| read.overlaps(changed))
    }
}

impl<'a> Survey<'a> {
    /// Starts with an empty footprint.
    pub fn new(terrain: &'a Terrain) -> Self {
        Self { terrain, flood: None, is_true: false, footprint: Footprint::default() }
    }

    /// The same, but light falls on water and not on its bed. `flood` raises heights to its surface.
    pub fn flooded_by(self, flood: &'a dyn Fn(&mut Map<f32>)) -> Self {
        Self { flood: Some(flood), ..self }
    }

    /// Runs `work` on the true heights of a terrain that is [exaggerated](Terrain::exaggerated).
    pub(crate) fn unexaggerated<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.is_true, true);
        let result = work(self);
        self.is_true = before;
        result
    }

    /// What has been read so far.
    pub fn into_footprint(self) -> Footprint {
        self.footprint
    }

    /// Heights in metres; NaN in holes and off the grid. A negative level counts as 0.
    pub fn heights(&mut self, window: Window) -> Map<f32> {
        self.gather(window, Some(f32::NAN))
    }

    /// Unit normals in world axes, from each texel's neighbours. A negative level counts as 0.
    pub fn normals(&mut self, window: Window) -> Map<Vec3> {
        let heights = self.continued(window.padded(1));
        let per_metre = (0.5 / window.spacing(&self.terrain.grid())).as_vec2();
        let width = window.size.x as usize;
        let (mut texels, mut normals) = (Vec::with_capacity(window.area()), vec![[0.0; 3]; width]);
        dispatch!(Level::new(), _simd => for row in window.origin.y..window.end().y {
            let start = window.origin.with_y(row);
            let [west, east, north, south] = NEIGHBOURS.map(|to| heights.run(start + to, width));
            let normals = &mut normals[..width];
            for at in 0..width {
                let (x, z) = ((west[at] - east[at]) * per_metre.x, (north[at] - south[at]) * per_metre.y);
                let y = 1.0 / (x * x + 1.0 + z * z).sqrt();
                normals[at] = [x * y, y, z * y];
            }
            texels.extend_from_slice(bytemuck::cast_slice(normals));
        });
        Map { window, texels }
    }

    /// What casts and catches shadows.
    pub(crate) fn solid(&mut self, window: Window) -> Map<f32> {
        let heights = self.gather(window, Some(NO_GROUND));
        self.flooded(heights)
    }

    pub(crate) fn flooded(&self, mut heights: Map<f32>) -> Map<f32> {
        if let Some(flood) = self.flood {
            flood(&mut heights);
        }
        heights
    }

    /// Heights that run on smoothly under holes and a little way past the grid's edge.
    pub(crate) fn continued(&mut self, window: Window) -> Map<f32> {
        self.gather(window, None)
    }

    fn gather(&mut self, window: Window, absent: Option<f32>) -> Map<f32> {
        self.footprint.0.push(window);
        let (grid, level) = (self.terrain.grid(), window.level.max(0));
        let tile_level = (level as u32).min(self.terrain.root_tile().level);
        let step = 1_i64 << (level as u32 - tile_level).min(32);
        let last = Window::whole(&grid, level).end() - 1;
        let last_tile = TileId::containing(grid.cells() - 1, tile_level);

        // Where a texel is along one axis: which tile, and which sample of it.
        let locate = |at: i32, last: i32, last_tile: u32| {
            let (cells, border) = (i64::from(Tile::CELLS), i64::from(Tile::BORDER));
            let sample = i64::from(at) * step;
            let tile = (sample / cells).clamp(0, last_tile.into());
            let within = (sample - tile * cells).clamp(-border, cells + border);
            (absent.is_none() || (0..=last).contains(&at)).then_some((tile as u32, within as i32))
        };
        let spans = |axis: usize, last_tile: u32| {
            let mut spans: Vec<TileRun> = Vec::new();
            for at in window.origin[axis]..window.end()[axis] {
                let Some((tile, within)) = locate(at, last[axis], last_tile) else { continue };
                match spans.last_mut().filter(|span| span.tile == tile) {
                    Some(span) => span.samples.push(within),
                    None => spans.push(TileRun { tile, first: at, samples: vec![within] }),
                }
            }
            spans
        };
        let mut map = Map::filled(window, absent.unwrap_or_default());
        let columns = spans(0, last_tile.column);
        for down in spans(1, last_tile.row) {
            for across in &columns {
                let id = TileId { level: tile_level, column: across.tile, row: down.tile };
                let Some(tile) = self.terrain.tile(id) else { continue };
                for (row, &sample_row) in (down.first..).zip(&down.samples) {
                    let start = map.index(IVec2::new(across.first, row));
                    let texels = &mut map.texels[start..][..across.samples.len()];
                    tile.copy_row(sample_row, &across.samples, absent, texels);
                }
            }
        }
        if self.is_true && self.terrain.exaggeration != 1.0 {
            map.texels.iter_mut().for_each(|height| *height /= self.terrain.exaggeration);
        }
        map
    }
}

/// West, east, north and south.
pub(crate) const NEIGHBOURS: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

/// The texels along one axis that come from one tile.
struct TileRun {
    tile: u32,
    first: i32,
    samples: Vec<i32>,
}
