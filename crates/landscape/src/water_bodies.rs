//! The one list of still water, which every part asks where water stands.

use glam::{DVec2, IVec2};
use tarnfall_terrain::{Basin, Grid, Map, RiverCourse, Surface, Window};

use crate::{Landscape, Water};

/// The sea, or a lake.
#[derive(Debug, Clone, Copy)]
pub struct WaterBody<'a> {
    /// Its look, and the height at which it is drawn.
    pub water: &'a Water,
    grid: Grid,
    extent: Extent<'a>,
}

#[derive(Debug, Clone, Copy)]
enum Extent<'a> {
    /// All the ground, but for any [`Landscape::dry_basins`].
    Open(Option<&'a Map<bool>>),
    Basin(&'a Basin),
}

impl WaterBody<'_> {
    /// Whether ground at an XZ position is under it, if that is below its level.
    pub fn covers(&self, position: DVec2) -> bool {
        match self.extent {
            Extent::Open(None) => true,
            Extent::Open(Some(dry)) => {
                let share = position / self.grid.extent() + 0.5;
                let texel = (share * (dry.window().size - 1).as_dvec2()).round().as_ivec2();
                dry.get(dry.window().origin + texel) != Some(true)
            }
            Extent::Basin(basin) => basin.covers(position),
        }
    }

    /// The least and the greatest XZ position that it may cover, in metres. The sea's are infinite.
    pub fn corners(&self) -> [DVec2; 2] {
        match self.extent {
            Extent::Open(_) => [DVec2::NEG_INFINITY, DVec2::INFINITY],
            Extent::Basin(basin) => basin.corners(),
        }
    }

    /// The samples of the terrain that it may cover.
    pub fn window(&self) -> Window {
        match self.extent {
            Extent::Open(_) => Window::whole(&self.grid, 0),
            Extent::Basin(basin) => crate::lake::window_of(basin, &self.grid),
        }
    }

    /// Calls `visit` with the index of each of `heights` that it lies over.
    pub(crate) fn for_each_submerged(&self, heights: &Map<f32>, mut visit: impl FnMut(usize)) {
        let window = heights.window();
        let stride = window.stride();
        let size = window.size.as_dvec2();
        let [first, last] = self.corners().map(|corner| {
            let texel = self.grid.sample_at(corner) / stride - window.origin.as_dvec2();
            texel.ceil().clamp(DVec2::ZERO, size).as_usizevec2()
        });
        let level = self.water.level as f32;
        for row in first.y..last.y {
            for column in first.x..last.x {
                let index = row * window.size.x as usize + column;
                let texel = window.origin + IVec2::new(column as i32, row as i32);
                if heights.texels()[index] < level
                    && self.covers(self.grid.position_of(texel.as_dvec2() * stride))
                {
                    visit(index);
                }
            }
        }
    }
}

impl Landscape {
    /// Its [`water`](Landscape::water), if any, and then its lakes.
    pub fn water_bodies(&self) -> impl Iterator<Item = WaterBody<'_>> {
        let grid = self.terrain.grid();
        let sea = self.water.iter().map(|water| (water, Extent::Open(self.dry_basins.as_deref())));
        let lakes = self.lakes.iter().map(|lake| (&lake.water, Extent::Basin(&lake.basin)));
        sea.chain(lakes).map(move |(water, extent)| WaterBody { water, grid, extent })
    }

    /// Its rivers, but for dry beds.
    pub fn running_rivers(&self) -> impl Iterator<Item = &std::sync::Arc<RiverCourse>> {
        self.rivers.iter().filter(|river| !river.is_dry())
    }

    /// The height in metres of the highest body that covers an XZ position. The ground there may be higher.
    pub fn water_level_at(&self, position: DVec2) -> Option<f64> {
        let covering = self.water_bodies().filter(|body| body.covers(position));
        covering.map(|body| body.water.level).reduce(f64::max)
    }

    /// The true height of the still water over each of `positions`; far below everything where it is dry.
    pub(crate) fn waters_over(&self, positions: &[DVec2]) -> Vec<f32> {
        let least = positions.iter().copied().fold(DVec2::MAX, DVec2::min);
        let most = positions.iter().copied().fold(DVec2::MIN, DVec2::max);
        let mut levels = vec![-1e30_f32; positions.len()];
        for body in self.water_bodies() {
            let [first, last] = body.corners();
            if first.cmpgt(most).any() || last.cmplt(least).any() {
                continue;
            }
            let own = (body.water.level / self.terrain.exaggeration()) as f32;
            for (level, _) in levels.iter_mut().zip(positions).filter(|(_, at)| body.covers(**at)) {
                *level = level.max(own);
            }
        }
        levels
    }

    /// [`Landscape::water_level_at`], or the height of a river that runs over the position if that is more.
    pub fn water_surface_at(&self, position: DVec2) -> Option<f64> {
        let rivers = self.rivers.iter().filter_map(|river| river.level_at(position));
        rivers.chain(self.water_level_at(position)).reduce(f64::max)
    }

    /// Raises each of `heights` that is under water to its surface.
    pub(crate) fn flood(&self, heights: &mut Map<f32>) {
        let mut submerged = Vec::new();
        for body in self.water_bodies() {
            let level = body.water.level as f32;
            if let Extent::Open(None) = body.extent {
                heights.texels_mut().iter_mut().for_each(|height| *height = height.max(level));
                continue;
            }
            body.for_each_submerged(heights, |index| submerged.push(index));
            submerged.drain(..).for_each(|index| heights.texels_mut()[index] = level);
        }
    }
}
