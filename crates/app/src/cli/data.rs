//! The flags that lay values over the relief.

use std::path::PathBuf;

use clap::Args;
use tarnfall_scene::keys::{Choice, DataKeys, DataKind, FloodKeys, Number, Place, ViewshedKeys};
use tarnfall_scene::{Blueprint, KeyPath};

use super::values::{self, Stand};

#[derive(Args, Clone, Default)]
pub struct DataArguments {
    /// Show a raster's values through a ramp, or a field such as `slope`, `sun` or `flow`; repeats
    #[arg(long, value_name = "FILE")]
    data: Vec<PathBuf>,
    /// Show what is seen from here, from 1.7 m above the ground unless METRES says otherwise
    #[arg(long, visible_alias = "from", value_name = "LAT,LON[,METRES]", value_parser = values::stand, allow_hyphen_values = true)]
    viewshed: Option<Stand>,
    /// Show the land that water at this altitude would cover, spreading from the sea
    #[arg(long, value_name = "METRES", value_parser = values::numeric::<Number>, allow_hyphen_values = true)]
    flood: Option<Number>,
    /// Spread it from here instead
    #[arg(long, value_name = "LAT,LON", value_parser = values::stand, allow_hyphen_values = true, requires = "flood")]
    flood_from: Option<Stand>,
}

impl DataArguments {
    /// Whether `key` may lie in a table that these add.
    pub fn may_add(&self, key: &KeyPath) -> bool {
        match key.to_string().split('.').next() {
            Some("data") => !self.data.is_empty(),
            Some("viewshed") => self.viewshed.is_some(),
            Some("flood") => self.flood.is_some(),
            _ => false,
        }
    }

    pub fn lay_over(&self, blueprint: &mut Blueprint) {
        for path in &self.data {
            let kind = DataKind::ALL.iter().copied().find(|kind| path.as_os_str() == kind.name());
            let file = kind.is_none().then(|| blueprint.name_file(path));
            blueprint.draft.keys.data.push(DataKeys { file, kind, ..DataKeys::default() });
        }
        let keys = &mut blueprint.draft.keys;
        if let Some(Stand { place, height }) = self.viewshed {
            let own = keys.viewshed.take().unwrap_or_default();
            keys.viewshed = Some(ViewshedKeys { from: Place::Degrees(place), height, ..own });
        }
        if let Some(level) = self.flood {
            let own = keys.flood.take().and_then(|own| own.from);
            keys.flood = Some(FloodKeys {
                level,
                from: self.flood_from.map(|from| Place::Degrees(from.place)).or(own),
            });
        }
    }
}
