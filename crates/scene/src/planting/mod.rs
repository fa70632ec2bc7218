//! `[vegetation]`, `[[scatter]]`, `[[farmland]]` and `[[objects]]`.

mod farmland;
mod keys;
mod models;
mod objects;
mod rows;

use tarnfall_landscape::{Landscape, Rule, Scatter, Season, Species, Vegetation};
use tarnfall_terrain::{Basin, PointPattern};

pub use farmland::{BoundaryKey, FarmlandKeys, ParcelCropKey};
pub use keys::*;
use models::Models;
pub(crate) use objects::{objects, pads};
pub use rows::RowKeys;

use crate::error::{Problem, Result, Within};
use crate::materials::MaterialKeys;
use crate::schema::set;
use crate::shapes::Places;
use crate::site::{Nature, Site};

/// Each is placed, culled and drawn on its own.
const MOST_SCATTERS: usize = 64;
const MOST_FARMLANDS: usize = 16;

/// The keys that decide a landscape's scatters, beside those of its look.
#[derive(PartialEq)]
pub(crate) struct PlantingKeys {
    pub vegetation: Option<VegetationKeys>,
    pub scatter: Vec<ScatterKeys>,
    pub farmland: Vec<FarmlandKeys>,
    pub material: Option<MaterialKeys>,
}

impl PlantingKeys {
    /// What can be refused before the ground is made.
    pub fn check(&self) -> Result<()> {
        if self.scatter.len() > MOST_SCATTERS {
            return Err(Problem::key("scatter", "a scene may have at most 64 scatters"));
        }
        if self.farmland.len() > MOST_FARMLANDS {
            return Err(Problem::key(
                "farmland",
                "a scene may have at most 16; a `file` may hold many outlines",
            ));
        }
        if let Some(keys) = &self.vegetation {
            let factors = [
                ("density", keys.density),
                ("shrubs", keys.shrubs),
                ("boulders", keys.boulders),
                ("outcrops", keys.outcrops),
                ("grass", keys.grass),
            ];
            if let Some((key, _)) =
                factors.iter().find(|(_, factor)| factor.is_some_and(|factor| factor.0 > 4.0))
            {
                let problem = "expected at most 4: it multiplies the natural density";
                return Err(Problem::key(&format!("vegetation.{key}"), problem));
            }
        }
        self.scatter.iter().enumerate().try_for_each(|(index, keys)| {
            let table = format!("scatter.{index}");
            PointPattern::new(0, keys.density.map_or(0.0, f64::from)).within(&table)?;
            if keys.along.is_some() && keys.density.is_some() {
                return Err(Problem::key(
                    &format!("{table}.density"),
                    "give `density` or `along`, not both",
                ));
            }
            let (ModelKey::Generated(species), None) = (&keys.model, &keys.along) else {
                return Ok(());
            };
            keys.unmasked(Scatter::new(Species::from(*species).model(), 0.0)).check().within(&table)
        })
    }

    pub fn plant(
        &self,
        site: &Site<'_>,
        lakes: &[&Basin],
        landscape: &mut Landscape,
    ) -> Result<()> {
        let material = self.material.clone().unwrap_or_default();
        let Nature { zones, climate } = material.nature(site);
        let season = climate
            .as_ref()
            .filter(|own| own.has_leaf_fall())
            .map_or(Season::Summer, |own| own.season);
        if material.is_natural(site) || matches!(material, MaterialKeys::Alpine(_)) {
            landscape.planting.snow_line =
                climate.as_ref().map_or(zones.snow_line, |own| own.snow_line(&zones));
        }
        if let Some(keys) = &self.vegetation {
            let mut vegetation = keys.applied_to(Vegetation::new(zones));
            vegetation.climate = climate.filter(|own| !own.is_season_only).map(|own| own.kind);
            vegetation.season = season;
            set(&mut landscape.planting.wind, keys.wind);
            vegetation.plant(landscape);
            landscape.planting.check().within("vegetation")?;
        }
        let mut models = Models::new(site, &landscape.planting);
        for (index, keys) in self.scatter.iter().enumerate() {
            if keys.is_switched_off() {
                continue;
            }
            let table = format!("scatter.{index}");
            let model = models.get(&keys.model, &table)?;
            let in_season =
                model.species().filter(|_| keys.color.is_none()).map(|own| own.model_in(season));
            let usual = match &keys.along {
                Some(along) => {
                    let (chart, table) = (&site.chart(), &format!("{table}.along"));
                    let rows = along
                        .rows(&model, Places { chart: Some(chart), origin: site.origin, table })?;
                    Scatter::in_rows(in_season.unwrap_or(model), rows)
                }
                None => Scatter::new(in_season.unwrap_or(model), 0.0),
            };
            let mut scatter = keys.unmasked(usual);
            scatter.season = season;
            if let Some(mask) = &keys.mask {
                let table = format!("{table}.mask");
                scatter.rule = Rule::Mask(mask.over(landscape.material.layers(), site, &table)?);
            }
            scatter.check().within(&table)?;
            landscape.planting.scatters.push(scatter);
        }
        farmland::sow(&self.farmland, site, lakes, season, landscape)
    }
}

impl ScatterKeys {
    fn unmasked(&self, mut scatter: Scatter) -> Scatter {
        scatter.scale = match self.scale {
            Some(ScaleKey::Fixed(scale)) => scale.into()..=scale.into(),
            Some(ScaleKey::Varied(range)) => range.least as f32..=range.most as f32,
            None => scatter.scale,
        };
        scatter.density = match scatter.model.species() {
            _ if scatter.rows.is_some() => scatter.density,
            Some(species) if species.is_tuft() => 50_000.0,
            Some(Species::Cottage) => 5.0,
            _ => 300.0,
        };
        scatter.seed = self.seed.map_or(scatter.seed, i64::cast_unsigned);
        scatter.sink = self.sink.map(f32::from);
        scatter.color = self.color.map(Into::into);
        self.applied_to(scatter)
    }
}
