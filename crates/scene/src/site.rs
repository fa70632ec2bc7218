//! The ground that a look is made for, and the way to the files that its keys name.

use std::sync::{Arc, OnceLock};

use glam::{DAffine2, DVec2, UVec2};
use tarnfall_formats::{Drape, Picture};
use tarnfall_landscape::{Climate, ColorMap, Layers, Texture, Zones};
use tarnfall_terrain::{ErosionMaps, Strata, Surface, Terrain};
use tarnfall_world::Contents;

use crate::climate::ClimateChoice;
use crate::error::Result;
use crate::origin::{FileKind, Origin};
use crate::place::Chart;
use crate::report::Reporter;
use crate::schema::values::FileName;

/// What natural ground and plants follow.
#[derive(Clone)]
pub struct Nature {
    pub zones: Zones,
    pub climate: Option<Climate>,
}

/// It holds no keys, so a look can depend only on those that it is given.
pub struct Site<'a> {
    /// What the look is fitted to: the ground before curves and brush work, so that these do not
    /// move the snow line, or a sample of endless ground.
    pub terrain: &'a Arc<Terrain>,
    /// The same without any backdrop. Images span this, and the zones are its own.
    pub level: &'a Arc<Terrain>,
    /// What its file held besides heights.
    pub contents: &'a Contents,
    /// Whether the ground was read from a file, and not generated.
    pub is_real: bool,
    /// How many times as fine as its source's its cells are.
    pub refinement: f64,
    pub climate: ClimateChoice,
    /// It is found when it is first asked for.
    pub nature: OnceLock<Nature>,
    /// Whether a step has run a glacier.
    pub has_glacier: bool,
    /// The beds of rock that a step has laid.
    pub strata: Option<Strata>,
    /// By which the ground will be stretched upwards. A shader that reads heights must allow for it.
    pub exaggeration: f64,
    /// In metres.
    pub water_level: Option<f64>,
    pub erosion_maps: Box<dyn Fn() -> Result<Arc<ErosionMaps>> + Sync + 'a>,
    pub origin: &'a Origin,
    pub reporter: &'a dyn Reporter,
}

impl Site<'_> {
    pub fn chart(&self) -> Chart {
        Chart::new(self.level.grid(), self.contents.georeference.as_ref())
    }

    pub fn zones(&self) -> Zones {
        self.nature().zones
    }

    /// Its zones and its climate, before any key of the material moves them.
    pub fn nature(&self) -> &Nature {
        self.nature.get_or_init(|| {
            let is_on_earth =
                self.contents.georeference.as_ref().is_some_and(|place| place.is_on_earth());
            let (chart, mut zones) = (self.chart(), self.zones_by_relief());
            let climate = self.climate.climate(
                is_on_earth.then_some(&chart),
                self.terrain.grid().extent(),
                &mut zones,
            );
            if is_on_earth {
                // Refining restores about half of the steepness that wide cells lose.
                let cell = self.level.grid().cell_size().element_product().sqrt();
                zones.suit_cells(cell * self.refinement.sqrt(), self.water_level);
            }
            Nature { zones, climate }
        })
    }

    fn zones_by_relief(&self) -> Zones {
        let mut zones = Zones::fitted_to(self.level, self.water_level);
        let bounds = self.level.bounds();
        if bounds.min.y == bounds.max.y {
            // Level ground is there to be sculpted, so its zones are those of the hills to come.
            zones.relief = 0.16 * self.level.grid().extent().min_element();
            (zones.tree_line, zones.snow_line) =
                (bounds.min.y + 0.46 * zones.relief, bounds.min.y + 0.74 * zones.relief);
            (zones.cliff_angle, zones.plainness) = (42.0, 0.0);
        }
        if self.is_real { zones.on_real_land(self.level) } else { zones }
    }

    /// `layers` with the patches that suit its source, and with rock that shows any strata.
    pub fn suited(&self, mut layers: Layers) -> Layers {
        // A quarter as large as on the source, since refined ground is seen from closer by.
        layers.noise_level = (self.refinement / 4.0).log2().round() as u8;
        layers.strata = self.strata;
        if let Some(place) =
            self.contents.georeference.as_ref().filter(|_| layers.climate.is_some())
        {
            // Within a range where an `f32` still tells the samples apart.
            layers.noise_origin = (0.25 - place.map_origin())
                .floor()
                .rem_euclid(DVec2::splat(4_194_304.0))
                .as_ivec2();
        }
        layers
    }

    /// Natural `layers` that bare any hard beds.
    pub fn with_beds(&self, layers: Layers) -> Result<Layers> {
        if self.strata.is_none() {
            return Ok(layers);
        }
        Ok(layers.with_hard_beds((self.erosion_maps)()?.hardness_weights()?.into()))
    }

    pub fn picture(&self, name: &FileName) -> Result<Picture> {
        self.origin.files.read(name, FileKind::Raster, tarnfall_formats::read_picture)
    }

    pub fn texture(&self, name: &FileName) -> Result<Texture> {
        texture_of(self.picture(name)?)
    }

    pub fn color_map(&self, name: &FileName) -> Result<ColorMap> {
        let (path, place) = (self.origin.files.shown(name), self.contents.georeference.as_ref());
        let drape = Drape::new(self.picture(name)?, self.samples(), place)
            .map_err(|error| error.in_file(&path))?;
        for note in &drape.notes {
            self.reporter.note(&format!("{}: {note}", path.display()));
        }
        let is_classified = drape.picture.has_flat_colors();
        let mut map = ColorMap::new(
            texture_of(drape.picture)?,
            drape.to_texture * self.to_level(),
            Drape::BARE,
        );
        map.is_classified = is_classified;
        Ok(map)
    }

    /// Of something in the input as a whole.
    pub fn warn(&self, text: &str) {
        self.reporter.warn(&format!("{}: {text}", self.origin.name()));
    }

    /// From the share of the way across all the terrain to that across the level.
    fn to_level(&self) -> DAffine2 {
        let scale = self.terrain.grid().extent() / self.level.grid().extent();
        DAffine2::from_scale_angle_translation(scale, 0.0, 0.5 - 0.5 * scale)
    }

    fn samples(&self) -> UVec2 {
        self.level.grid().cells() + 1
    }
}

pub fn texture_of(picture: Picture) -> Result<Texture> {
    Ok(Texture::new(picture.size(), picture.pixels)?)
}
