//! The flags that any input takes. Each becomes a scene key here, and goes no further.

use std::path::PathBuf;

use clap::Args;
use tarnfall_scene::keys::{
    CellSize, Choice, ClimateKindKey, CropKey, EncodingKey, EndianKey, HeightUnit, List, Moment,
    NoData, Number, Positive, RawTypeKey, RefineKey, SceneKeys, SeasonKey, WeatherKindKey,
};
use tarnfall_scene::{Blueprint, Error, LoadOptions, Override, Reporter};

use super::data::DataArguments;
use super::overlays::OverlayArguments;
use super::values;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Input")]
pub struct InputArguments {
    /// `lake` (the default), `island`, `alps`, `forest`, `tarn`, `canyon`, `fjord`, `desert`, `new`, a scene .toml, a height file, a point cloud, an Ogre page, a folder or zip of tiles, a folder of pages, or a .tarn world
    #[arg(help_heading = None)]
    pub input: Option<PathBuf>,
    /// Metres between samples; a point cloud is gridded on them
    #[arg(long, value_name = "X[,Z]", value_parser = values::cell_size, allow_hyphen_values = true)]
    cell_size: Option<CellSize>,
    /// Metres of height for each stored unit
    #[arg(long, value_name = "SCALE", value_parser = values::numeric::<Number>, allow_hyphen_values = true)]
    height_scale: Option<Number>,
    /// Metres added to every height
    #[arg(long, value_name = "METRES", value_parser = values::numeric::<Number>, allow_hyphen_values = true)]
    height_offset: Option<Number>,
    /// The unit of the stored heights
    #[arg(long, value_name = "UNIT", value_parser = values::choice::<HeightUnit>(), ignore_case = true)]
    height_unit: Option<HeightUnit>,
    /// How a colour image holds heights
    #[arg(long, value_parser = values::choice::<EncodingKey>(), ignore_case = true)]
    encoding: Option<EncodingKey>,
    /// Columns and rows of a headerless file
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    raw_size: Option<List<u32, 2>>,
    /// The samples of a headerless file
    #[arg(long, value_name = "TYPE", value_parser = values::choice::<RawTypeKey>(), ignore_case = true)]
    raw_type: Option<RawTypeKey>,
    /// The byte order of a headerless file
    #[arg(long, value_name = "ORDER", value_parser = values::choice::<EndianKey>(), ignore_case = true)]
    raw_endian: Option<EndianKey>,
    /// Read only this box: in degrees, or in the file's own units where the numbers fit those alone; or the land round a vector file
    #[arg(long, value_name = "WEST,SOUTH,EAST,NORTH|FILE", value_parser = values::crop, allow_hyphen_values = true)]
    crop: Option<values::Crop>,
    /// Take the top of a point cloud, with its trees and roofs, and not its bare ground
    #[arg(long)]
    surface: bool,
    /// A stored value that means no data, besides any that the file declares
    #[arg(long, value_name = "VALUE", value_parser = values::numeric::<Number>, allow_hyphen_values = true)]
    nodata_value: Option<Number>,
    /// Samples with no data: `auto` draws small voids filled and exports none, `hole` leaves all out, `fill` fills all
    #[arg(long, value_name = "MODE", value_parser = values::choice::<NoData>(), ignore_case = true)]
    nodata: Option<NoData>,
    /// Smooth the steps of an 8-bit heightmap, by at most half a step
    #[arg(long)]
    smooth_terraces: bool,
    /// Drape an image over the terrain
    #[arg(long, value_name = "FILE")]
    color_map: Option<PathBuf>,
    /// The file's first row is the south edge
    #[arg(long)]
    flip_rows: bool,
    /// Flood the land up to this height
    #[arg(long, value_name = "METRES", value_parser = values::numeric::<Number>, allow_hyphen_values = true)]
    water_level: Option<Number>,
    /// Do not look for a sea in a bare height file
    #[arg(long, conflicts_with = "water_level")]
    no_sea: bool,
    /// Invent crests, gullies and crags on samples this far apart; by default 16 to a cell
    #[arg(long, value_name = "METRES", num_args = 0..=1, value_parser = values::numeric::<Positive>)]
    refine: Option<Option<Positive>>,
    /// Draw this DEM round the terrain; by default the rest of the file that is cropped
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    backdrop: Option<Option<PathBuf>>,
    /// Resample the finished ground and its paint to this many columns and rows; the corners stay
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    resample: Option<List<u32, 2>>,
    /// Stretch the shape upwards; colours, zones and levels keep their true heights
    #[arg(long, value_name = "K", value_parser = values::numeric::<Positive>, allow_hyphen_values = true)]
    exaggerate: Option<Positive>,
    /// Give natural ground this climate, and not that of its place
    #[arg(long, value_name = "KIND", value_parser = values::choice::<ClimateKindKey>(), ignore_case = true)]
    climate: Option<ClimateKindKey>,
    /// Show this season, and not that of the date
    #[arg(long, value_parser = values::choice::<SeasonKey>(), ignore_case = true)]
    season: Option<SeasonKey>,
    /// Give it this weather, in place of the scene's own clouds and fog
    #[arg(long, value_name = "KIND", value_parser = values::choice::<WeatherKindKey>(), ignore_case = true)]
    weather: Option<WeatherKindKey>,
    /// Take the ground and plants from a raster of ESA WorldCover, NLCD or CORINE
    #[arg(long, value_name = "FILE")]
    land_cover: Option<PathBuf>,
    /// Plant trees, shrubs, rocks and grass that suit the land
    #[arg(long)]
    vegetation: bool,
    #[command(flatten)]
    overlays: OverlayArguments,
    #[command(flatten)]
    data: DataArguments,
    /// Cut the land along the polygons in this file
    #[arg(long, value_name = "FILE")]
    clip: Option<PathBuf>,
    /// Put the sun where it is at this moment, such as 2026-06-21T18:30:00+02:00
    #[arg(long, value_name = "TIME")]
    date: Option<Moment>,
    /// Set any scene key, such as water.reflection=cube or lights.0.range=80
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<Override>,
}

impl InputArguments {
    /// With no flags.
    pub fn of(input: PathBuf) -> Self {
        Self { input: Some(input), ..Self::default() }
    }

    /// Level ground of `samples` a side, `spacing` metres apart, with the camera drawn back to suit.
    pub fn of_new(samples: u32, spacing: f64) -> Self {
        let zoom = f64::from(samples - 1) * spacing / 2048.0;
        let [eye, target] = [[0.0, 1750.0, 2750.0], [0.0, -60.0, 130.0]]
            .map(|it| it.map(|part| part * zoom).to_vec());
        let overrides = [
            Override::new("terrain.size", vec![samples; 2]),
            Override::new("terrain.cell_size", spacing),
            Override::new("camera.eye", eye),
            Override::new("camera.target", target),
        ];
        Self { overrides: overrides.into_iter().flatten().collect(), ..Self::of("new".into()) }
    }

    pub fn open(
        &self,
        mut options: LoadOptions,
        reporter: &dyn Reporter,
    ) -> Result<Blueprint, Error> {
        options.is_built_once = !options.is_for_editing;
        let weather = self.weather.and_then(|kind| Override::new("weather.kind", kind.name()).ok());
        // The layers that --data adds must be there before --set can style them.
        let (late, early): (Vec<_>, Vec<_>) =
            self.overrides.iter().cloned().partition(|set| self.data.may_add(set.key()));
        options.overrides = weather.into_iter().chain(early).collect();
        options.overlays = self.overlays.0.iter().map(|(file, _)| file.clone()).collect();
        let input = self.input.as_deref().unwrap_or("lake".as_ref());
        let mut blueprint = Blueprint::open(input, &options, reporter)?;
        self.lay_over(&mut blueprint.draft.keys);
        blueprint.scale_as_a_whole();
        blueprint.finds_sea &= !self.no_sea;
        self.color_map.iter().for_each(|image| blueprint.drape(image));
        let clip = self.clip.as_ref().map(|path| blueprint.name_file(path));
        let backdrop = self.backdrop.as_ref().map(|file| {
            match (file, &blueprint.draft.keys.terrain.ground.source) {
                (None, Some(source)) => source.clone(),
                _ => blueprint.name_file(file.as_deref().unwrap_or(input)),
            }
        });
        let land_cover = self.land_cover.as_ref().map(|path| blueprint.name_file(path));
        self.data.lay_over(&mut blueprint);
        let crop = self.crop.as_ref().map(|crop| match crop {
            values::Crop::Sides(sides) => CropKey::Sides(*sides),
            values::Crop::Round(path) => CropKey::Round(blueprint.name_file(path)),
        });
        let keys = &mut blueprint.draft.keys;
        keys.terrain.reading.crop = crop.or(keys.terrain.reading.crop.take());
        if self.climate.is_some() || self.season.is_some() || land_cover.is_some() {
            let climate = keys.climate.get_or_insert_default();
            climate.kind = self.climate.or(climate.kind);
            climate.season = self.season.or(climate.season);
            climate.land_cover = land_cover.or(climate.land_cover.take());
        }
        keys.terrain.setting.backdrop = backdrop.or(keys.terrain.setting.backdrop.take());
        keys.terrain.setting.clip = clip.or(keys.terrain.setting.clip.take());
        keys.sun.date = self.date.clone().or(keys.sun.date.take());
        for (file, label) in &self.overlays.0 {
            if let Some(overlay) = blueprint.overlay_of(file).filter(|_| label.is_some()) {
                overlay.label.clone_from(label);
            }
        }
        blueprint.apply(&late)?;
        Ok(blueprint)
    }

    fn lay_over(&self, SceneKeys { terrain, water, vegetation, .. }: &mut SceneKeys) {
        let (scale, reading) = (&mut terrain.scale, &mut terrain.reading);
        scale.cell_size = self.cell_size.or(scale.cell_size);
        scale.height_scale = self.height_scale.or(scale.height_scale);
        scale.height_offset = self.height_offset.unwrap_or(scale.height_offset);
        scale.height_unit = self.height_unit.or(scale.height_unit);
        reading.encoding = self.encoding.or(reading.encoding);
        reading.raw_size = self.raw_size.or(reading.raw_size);
        reading.raw_type = self.raw_type.or(reading.raw_type);
        reading.raw_endian = self.raw_endian.or(reading.raw_endian);
        reading.surface |= self.surface;
        reading.nodata_value = self.nodata_value.or(reading.nodata_value);
        reading.flip_rows |= self.flip_rows;
        reading.smooth_terraces |= self.smooth_terraces;
        let refine =
            self.refine.map(|metres| metres.map_or(RefineKey::Fitted(true), RefineKey::Spacing));
        terrain.ground.refine = refine.or(terrain.ground.refine);
        terrain.ground.nodata = self.nodata.unwrap_or(terrain.ground.nodata);
        terrain.setting.exaggerate = self.exaggerate.or(terrain.setting.exaggerate);
        terrain.setting.resample = self.resample.or(terrain.setting.resample);
        if self.vegetation {
            vegetation.get_or_insert_default();
        }
        if let Some(level) = self.water_level {
            water.get_or_insert_default().level = level;
        }
    }
}
