//! Natural ground, as the keys of its zones move it.

use tarnfall_landscape::Layers;
use tarnfall_terrain::Surface;

use super::keys::ZoneKeys;
use crate::error::Result;
use crate::site::{Nature, Site};

impl ZoneKeys {
    /// The site's zones and climate. A line that these keys set lies level, and stays in any season that
    /// `[climate]` does not name.
    pub(crate) fn nature(&self, site: &Site<'_>) -> Nature {
        let Nature { zones, mut climate } = site.nature().clone();
        if let Some(climate) = &mut climate {
            let is_level = self.tree_line.is_some() || self.snow_line.is_some();
            for place in climate.map.places_mut() {
                place.tree_line_shift *= f32::from(!is_level);
                place.moisture =
                    self.dryness.map_or(place.moisture, |dryness| 0.85 - 0.5 * dryness.0 as f32);
            }
            if let Some(line) = self.snow_line {
                let winter = zones.snow_line - climate.snow_fall;
                let is_seasonal =
                    site.climate.season.is_some_and(|season| season != Default::default());
                climate.snow_fall = if is_seasonal { (line.0 - winter).max(0.0) } else { 0.0 };
            }
        }
        Nature { zones: self.applied_to(zones), climate }
    }

    pub(crate) fn natural_layers(&self, site: &Site<'_>) -> Result<Layers> {
        let (Nature { zones, climate }, grid) = (self.nature(site), site.terrain.grid());
        let Some(mut climate) = climate else { return Ok(Layers::natural(&zones, &grid)) };
        if site.has_glacier && climate.has_glaciers {
            climate.ice_paths = Some((site.erosion_maps)()?.ice_weights()?.into());
        }
        Ok(Layers::of_climate(&climate, &zones, &grid))
    }
}
