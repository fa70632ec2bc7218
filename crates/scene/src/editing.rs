//! What an editor's tools ask of a scene.

use std::sync::Arc;

use glam::DVec2;
use tarnfall_terrain::{Dab, Fields, Grid, Map, Masked, Sculpt, Surface, Terrain, Window};

use crate::data::DataKeys;
use crate::draft::Draft;
use crate::error::Error;
use crate::handles::EditingMap;
use crate::land::BuildContext;
use crate::materials::LayerKeys;
use crate::place::Place;
use crate::report::Silent;
use crate::scene::Scene;
use crate::site::Nature;
use tarnfall_cartography::LegendEntry;
use tarnfall_landscape::{DataLayer, Layers};

/// Texels on a side of a mask that is shown.
const SHOWN_SIDE: u32 = 1024;

impl Scene {
    /// Readies `draft`'s brush work for more on this scene's ground, and returns the grid to paint on.
    pub fn take_up_brushwork(&self, draft: &mut Draft) -> Result<Grid, Error> {
        let blueprint = self.blueprint.with_draft(Draft {
            brushwork: draft.brushwork.clone(),
            keys: self.draft().keys.clone(),
        });
        draft.brushwork = blueprint.blaming(|| self.land.brushwork(&blueprint))?;
        Ok(self.land.original().shaped().grid())
    }

    /// Adds what `dabs` do to the ground under the rivers and roads, which then fit it anew. `draft`
    /// is this scene's own. It waits for any tile that is paged out.
    pub fn sculpt(&self, draft: &mut Draft, dabs: &[Dab], tool: Sculpt) -> Result<(), Error> {
        let (grid, name, land) =
            (self.take_up_brushwork(draft)?, draft.last_sculpt(), self.land.original());
        self.blueprint.blaming(|| {
            let count = land.plan(&self.blueprint)?.live_before_courses();
            let heights =
                |window| Ok(land.shaping().heights_after(count, window)?.texels().to_vec());
            Ok(draft.brushwork.sculpts.entry(name).or_default().add(grid, dabs, tool, heights)?)
        })
    }

    /// The mask of the step at `place` from 0 to 255, for a landscape's `highlight`. Under a
    /// step that changes all the ground, its rules are measured on what that step has made.
    pub fn mask_of(&self, place: usize) -> Option<Map<u8>> {
        let (land, plan) = (self.land.original(), self.land.plan(&self.blueprint).ok()?);
        let (_, step, live) = plan.listed().find(|(listed, ..)| *listed == place)?;
        let masked: &Masked = step.downcast_ref()?;
        let (grid, shaping) = (land.shaped().grid(), land.shaping());
        let whole = masked.window(&grid).filter(|_| grid == self.ground().grid())?;
        let level = Window::overview(whole.size - 1, SHOWN_SIDE).level;
        let window = whole.at_level(level).padded(1);
        let ground: Arc<Terrain> = match live.filter(|_| level == 0) {
            Some(count) => {
                let before = shaping.heights_after(count, window.padded(4)).ok()?;
                Arc::new(shaping.base().with_heights(before.window(), before.texels()).ok()?)
            }
            None => shaping.base().clone(),
        };
        let shares = masked.shares(&ground, &Fields::default(), window).ok()?;
        Map::new(
            self.stages.ground.widened(window),
            shares.iter().map(|share| (255.0 * share + 0.5) as u8).collect(),
        )
        .ok()
    }

    /// The layer that `keys` would add to its `[[data]]`, and that one's entry in a legend.
    pub fn data_layer(&self, keys: DataKeys) -> Result<(Arc<DataLayer>, LegendEntry), Error> {
        let site = self.land.site(BuildContext::to_draw(&self.blueprint, &Silent));
        let (analysis, terrain) = (self.draft().keys.analysis(), self.land.analysed());
        let made =
            self.blueprint.blaming(|| analysis.layer(&keys, "data", terrain, &site, &self.chart()));
        made.map(|(layer, legend)| (Arc::new(layer), legend))
    }

    /// False if the terrain's file brings layers of its own.
    pub fn has_natural_layers(&self) -> bool {
        self.land.facts.contents.layers.is_empty()
    }

    /// The natural layers as it has them, in keys that can be edited one by one.
    pub fn natural_layers(&self) -> Vec<LayerKeys> {
        let site = self.land.site(BuildContext::to_draw(&self.blueprint, &Silent));
        let Nature { zones, climate } =
            self.draft().keys.material.clone().unwrap_or_default().nature(&site);
        let grid = site.terrain.grid();
        let layers = climate.map_or_else(
            || Layers::natural(&zones, &grid),
            |own| Layers::of_climate(&own, &zones, &grid),
        );
        layers.layers.iter().map(LayerKeys::of).collect()
    }

    /// For the handles of its steps and masks.
    pub fn editing_map(&self) -> EditingMap {
        EditingMap { chart: self.chart(), land: self.land_size() }
    }

    /// The X and Z of `place` in metres, if it can be found on this terrain.
    pub fn locate(&self, place: Place) -> Option<DVec2> {
        self.land.facts.chart(self.ground().grid()).locate(place).ok()
    }

    /// The water's height in metres, for each of `[[lakes]]` that is not dry.
    pub fn lake_levels(&self) -> Vec<Option<f64>> {
        let lakes = self.land.original().shaping().fields().lakes;
        lakes.into_iter().map(|lake| Some(lake.ok()?.level())).collect()
    }

    /// Points about `spacing` metres apart, for a river down from where the lake at `place` spills.
    /// There are none unless it brims.
    pub fn outflow_of(&self, place: usize, spacing: f64) -> Vec<DVec2> {
        let mut lakes = self.land.original().shaping().fields().lakes;
        let Some(Ok(own)) = (place < lakes.len()).then(|| lakes.remove(place)) else {
            return Vec::new();
        };
        let others = Vec::from_iter(lakes.into_iter().flatten());
        own.outflow(
            &**self.land.original().shaped(),
            &others,
            self.draft().keys.water_level(),
            spacing,
        )
    }
}
