//! The values that a built scene has for keys that were left out.

use tarnfall_terrain::Surface;
use toml::{Table, Value};

use crate::land::BuildContext;
use crate::look::{AirKeys, CloudKeys, FogKeys, SunKeys, WaterKeys, WaterfallKeys, WeatherKeys};
use crate::materials::{LayerKeys, LayersKeys, ZoneKeys};
use crate::quality::{Quality, RenderKeys};
use crate::report::Silent;
use crate::scene::Scene;
use crate::terrain_keys::PlinthKeys;

impl Scene {
    /// Those of its keys whose defaults are fitted, in the shape of a scene file. It reads the ground that
    /// the look is fitted to, so keep the result.
    pub fn fitted_values(&self) -> Table {
        let landscape = self.landscape();
        let keys = &self.draft().keys;
        let mut root = Table::new();

        let mut terrain = Table::new();
        terrain.insert("cell_size".into(), self.ground().grid().cell_size().x.into());
        terrain.extend(
            landscape.plinth.map(|own| ("plinth".into(), PlinthKeys::values_in(&own).into())),
        );
        root.insert("terrain".into(), terrain.into());

        let site = self.land.site(BuildContext::to_draw(&self.blueprint, &Silent));
        let mut material = ZoneKeys::values_in(&site.zones());
        if let Some(layers) = landscape.material.layers() {
            material.extend(LayersKeys::values_in(layers));
            material.insert("layers".into(), list(layers.layers.iter().map(LayerKeys::values_in)));
        }
        root.insert("material".into(), material.into());

        if let Some(climate) = &site.nature().climate {
            let names = [
                ("kind", format!("{:?}", climate.kind)),
                ("season", format!("{:?}", climate.season)),
            ];
            let table =
                Table::from_iter(names.map(|(key, name)| (key.into(), name.to_lowercase().into())));
            root.insert("climate".into(), table.into());
        }
        if let Some(clouds) = landscape.clouds() {
            let clouds = ("clouds".into(), CloudKeys::values_in(clouds).into());
            root.insert("sky".into(), Table::from_iter([clouds]).into());
        }
        let mut sun = self.sun().at(0.0, 0.0);
        sun.azimuth = self.sun().true_azimuth(&sun);
        root.insert("sun".into(), SunKeys::values_in(&sun).into());
        root.insert("weather".into(), WeatherKeys::values_in(&landscape.weather).into());
        let mut air = AirKeys::values_in(&landscape.haze);
        air.extend(
            landscape.weather.fog.map(|fog| ("fog".into(), FogKeys::values_in(&fog).into())),
        );
        root.insert("air".into(), air.into());
        root.extend(landscape.water.map(|own| ("water".into(), WaterKeys::values_in(&own).into())));

        let lake =
            |level: Option<f64>| Table::from_iter(level.map(|own| ("level".into(), own.into())));
        root.insert("lakes".into(), list(self.lake_levels().into_iter().map(lake)));
        root.insert(
            "waterfalls".into(),
            list(landscape.waterfalls.iter().map(WaterfallKeys::values_in)),
        );
        let settings = self.settings(&keys.render, Quality::High);
        root.insert("render".into(), RenderKeys::values_in(&settings).into());
        root
    }
}

fn list(tables: impl Iterator<Item = Table>) -> Value {
    Value::Array(tables.map(Value::Table).collect())
}
