//! `[vegetation]`, `[[scatter]]` and `[[objects]]`.

mod keys;
mod models;

use glam::{DVec3, Vec3, Vec3Swizzles};
use tarnfall_landscape::{Instance, Landscape, Object, Rule, Scatter, Season, Species, Vegetation};
use tarnfall_terrain::{PointPattern, Surface};

pub use keys::*;
use models::Models;

use crate::error::{Problem, Result, Within};
use crate::materials::MaterialKeys;
use crate::schema::set;
use crate::site::{Nature, Site};

/// Each is placed, culled and drawn on its own.
const MOST_SCATTERS: usize = 64;
const MOST_OBJECTS: usize = 100_000;

/// The keys that decide a landscape's scatters, beside those of its look.
#[derive(PartialEq)]
pub(crate) struct PlantingKeys {
    pub vegetation: Option<VegetationKeys>,
    pub scatter: Vec<ScatterKeys>,
    pub material: Option<MaterialKeys>,
}

impl PlantingKeys {
    /// What can be refused before the ground is made.
    pub fn check(&self) -> Result<()> {
        if self.scatter.len() > MOST_SCATTERS {
            return Err(Problem::key("scatter", "a scene may have at most 64 scatters"));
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
            let ModelKey::Generated(species) = keys.model else { return Ok(()) };
            keys.unmasked(Scatter::new(Species::from(species).model(), 0.0)).check().within(&table)
        })
    }

    pub fn plant(&self, site: &Site<'_>, landscape: &mut Landscape) -> Result<()> {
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
            let mut scatter = keys.unmasked(Scatter::new(in_season.unwrap_or(model), 0.0));
            scatter.season = season;
            if let Some(mask) = &keys.mask {
                let table = format!("{table}.mask");
                scatter.rule = Rule::Mask(mask.over(landscape.material.layers(), site, &table)?);
            }
            scatter.check().within(&table)?;
            landscape.planting.scatters.push(scatter);
        }
        Ok(())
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
            Some(Species::Grass) => 50_000.0,
            _ => 300.0,
        };
        scatter.seed = self.seed.map_or(scatter.seed, i64::cast_unsigned);
        scatter.color = self.color.map(Into::into);
        self.applied_to(scatter)
    }
}

/// On `landscape`'s ground, and within its clip. The models that it has already are not read again.
pub(crate) fn objects(
    all: &[ObjectKeys],
    site: &Site<'_>,
    landscape: &Landscape,
) -> Result<Vec<Object>> {
    if all.len() > MOST_OBJECTS {
        return Err(Problem::key("objects", "a scene may have at most 100,000 objects"));
    }
    let mut models = Models::new(site, &landscape.planting);
    let chart = site.chart();
    let object = |(index, keys): (usize, &ObjectKeys)| {
        let table = format!("objects.{index}");
        let at = keys
            .position
            .on_map(&chart)
            .map_err(|why| Problem::key(&format!("{table}.position"), why))?;
        let position = match keys.position {
            ObjectPlace::Free(position) => {
                DVec3::from(position) * DVec3::ONE.with_y(site.exaggeration)
            }
            ObjectPlace::OnGround(_) => {
                let problem = "there is no ground there; move it, or give [x, y, z]";
                let refusal = || Problem::key(&format!("{table}.position"), problem);
                DVec3::new(at.x, landscape.terrain.height_at(at).ok_or_else(refusal)?, at.y)
            }
        };
        let (model, mut instance) =
            (models.get(&keys.model, &table)?, keys.applied_to(Instance::at(position)));
        if let Some(color) = keys.color {
            instance.tint = Vec3::from(color) / model.measures().color.max(Vec3::splat(1e-3));
        }
        let object = Object { model, instance };
        object.check().within(&table).map(|()| object)
    };
    let mut objects = all.iter().enumerate().map(object).collect::<Result<Vec<_>>>()?;
    objects.retain(|object| landscape.shows(object.instance.position.xz()));
    Ok(objects)
}
