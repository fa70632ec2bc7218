//! Stretches a finished landscape upwards. All is made for the true ground first, so only the
//! shape changes.

use std::sync::Arc;

use glam::DVec3;
use tarnfall_landscape::{Landscape, Water};
use tarnfall_terrain::{Placement, Survey, Terrain, Window};

use crate::error::{Result, Within};

/// From the world's true metres to a scene's drawn ones, which are measured from the terrain's centre.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stretch {
    pub(crate) factor: f64,
    pub(crate) placement: Placement,
}

impl Stretch {
    /// By which heights are multiplied.
    pub fn factor(self) -> f64 {
        self.factor
    }

    /// Where a point of the world is drawn.
    pub fn to_scene(self, point: DVec3) -> DVec3 {
        self.along_up(point - self.placement.position, self.factor)
    }

    /// The reverse.
    pub fn to_world(self, point: DVec3) -> DVec3 {
        self.along_up(point, self.factor.recip()) + self.placement.position
    }

    pub(crate) fn along_up(self, point: DVec3, factor: f64) -> DVec3 {
        let up = self.placement.alignment.rotation().y_axis.abs();
        point * (1.0 - up + up * factor)
    }

    /// `earlier` is the ground as it was drawn, and the samples that have changed since.
    pub(crate) fn terrain(
        self,
        ground: &Arc<Terrain>,
        earlier: Option<(&Arc<Terrain>, Option<Window>)>,
        cache: u64,
    ) -> Result<Arc<Terrain>> {
        let drawn = match earlier {
            _ if self.factor == 1.0 => return Ok(ground.clone()),
            Some((drawn, None)) => return Ok(drawn.clone()),
            Some((drawn, Some(window))) => {
                let heights = Survey::new(ground).heights(window);
                let heights =
                    heights.texels().iter().map(|&texel| (f64::from(texel) * self.factor) as f32);
                drawn.with_heights(window, &Vec::from_iter(heights))
            }
            None => ground
                .exaggerated(self.factor, if ground.is_held_whole() { u64::MAX } else { cache }),
        };
        drawn.map(Arc::new).within("terrain")
    }

    /// The air and the water.
    pub(crate) fn look(self, mut landscape: Landscape) -> Landscape {
        let factor = self.factor;
        // Taller haze of the same density would hide more.
        (landscape.haze.height, landscape.haze.density) =
            (landscape.haze.height * factor, landscape.haze.density / factor.max(1.0));
        landscape.haze_floor.iter_mut().for_each(|floor| *floor *= factor);
        landscape.weather = landscape.weather.exaggerated(factor);
        landscape.water.iter_mut().for_each(|water| self.water(water));
        landscape
    }

    fn water(self, water: &mut Water) {
        let (factor, lesser) = (self.factor, self.factor as f32);
        (water.level, water.bottomless_at) = (water.level * factor, water.bottomless_at * factor);
        (water.shore, water.surf) = (water.shore * lesser, water.surf * lesser);
        (water.absorption, water.mist_height) =
            (water.absorption / lesser, water.mist_height * lesser);
    }

    /// The rivers, the lakes and the falls.
    pub(crate) fn courses(self, landscape: &mut Landscape) {
        if self.factor != 1.0 {
            landscape.lakes.iter_mut().for_each(|lake| self.water(&mut lake.water));
            landscape
                .rivers
                .iter_mut()
                .for_each(|river| *river = Arc::new(river.exaggerated(self.factor)));
            landscape
                .waterfalls
                .iter_mut()
                .for_each(|waterfall| waterfall.path = waterfall.path.exaggerated(self.factor));
        }
    }
}
