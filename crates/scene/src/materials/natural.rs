//! Lays what a map knows over the ground that the climate guessed.

use std::path::Path;
use std::sync::Arc;

use tarnfall_formats::{ReadOptions, read_heights};
use tarnfall_landscape::{Layers, Material};
use tarnfall_terrain::{Mask, Surface};

use super::climate_keys::ClimateKeys;
use super::land_cover::LandCover;
use crate::error::{Problem, Result};
use crate::memory;
use crate::schema::values::FileName;
use crate::site::{Nature, Site};

/// With the climate's layers and a raster's, they must fit in [`Layers::MAX`].
const MOST_AREAS: usize = 8;

impl ClimateKeys {
    pub(super) fn lay_cover(
        &self,
        material: &mut Material,
        is_natural: bool,
        site: &Site<'_>,
        nature: &Nature,
    ) -> Result<()> {
        if self.land_cover.is_none() && self.cover.is_empty() {
            return Ok(());
        }
        if self.cover.len() > MOST_AREAS {
            return Err(Problem::key(
                "climate.cover",
                "expected at most 8; join the masks of one class with `any`",
            ));
        }
        let (Material::Layers(layers), Some(climate), true) =
            (material, &nature.climate, is_natural)
        else {
            site.warn(
                "land cover is laid only on natural ground, and this has a material of its own",
            );
            return Ok(());
        };
        let (layers, grid): (&mut Layers, _) = (Arc::make_mut(layers), site.terrain.grid());
        if let Some(name) = &self.land_cover {
            for (&class, weights) in &land_cover(name, site)?.classes {
                let mut mask = Mask::default();
                mask.blend_map = Some(weights.clone());
                layers.lay_cover(class, mask, climate, &grid);
            }
        }
        for (index, keys) in self.cover.iter().enumerate() {
            let mask = keys.mask.over(None, site, &format!("climate.cover.{index}"))?;
            layers.lay_cover(keys.class.into(), mask, climate, &grid);
        }
        Ok(())
    }
}

fn land_cover(name: &FileName, site: &Site<'_>) -> Result<Arc<LandCover>> {
    let (grid, place) = (site.level.grid(), site.contents.georeference.as_ref());
    let read = |path: &Path| {
        let raster = memory::read_within(ReadOptions::default(), |options| {
            read_heights(path, options, &|_| ())
        })?;
        let cover = LandCover::new(&raster, grid, place)?;
        site.reporter.note(&format!(
            "{}: read as {}",
            site.origin.files.shown(name).display(),
            cover.legend
        ));
        Ok(Arc::new(cover))
    };
    site.origin.remembered("land cover", name, grid, read)
}
