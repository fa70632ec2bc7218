//! The weather of one frame: which parts of it show, and where its maps lie.

use glam::{DVec2, DVec3, FloatExt, IVec2, Vec2, Vec3, Vec3Swizzles};
use tarnfall_landscape::bake::Illumination;
use tarnfall_terrain::Surface;

use crate::shader::shader_struct;
use crate::shader::shared::{
    BILLOW_SIZES, CIRRUS_PERIOD, CLOUD_MAP_SIZES, CLOUD_MAP_TEXELS, CLOUD_SHADOW_TEXELS,
    SKY_CIRRUS, SKY_CLOUD_SHADOWS, SKY_CLOUDS, SKY_FOG, SKY_GREY, SKY_SHAFTS, SKY_SHOWERS,
    WEATHER_GROUND_TEXELS,
};
use crate::view::NO_WATER;
use crate::{Alignment, Background, Clouds, Fog, Frame, Landscape, Sky};

/// The sine of the lowest sun that clouds are shaded from. A lower one would run along their layer.
const LOWEST_CLOUD_LIGHT: f64 = 0.2;
/// The share of the sun that diffuses through a single cloud, and so reaches its shadow from the sun's side of the sky.
const DIFFUSED_SUN: f32 = 0.22;
/// The least metres across the map of the ground, on land that is wider.
const GROUND_REACH: f64 = 36_000.0;
/// Texels of the clouds' columns by which both of their maps move a whole number of texels.
const MAP_STEP: f64 = 11.0;
const _: () = assert!((MAP_STEP as u32 * CLOUD_SHADOW_TEXELS).is_multiple_of(CLOUD_MAP_TEXELS));
/// Clouds across the distance over which they sink into the sky by a factor of e.
const FADING_SIZES: f64 = 25.0;
/// Metres over the clouds' tops.
const CIRRUS_CLEARANCE: f64 = 6000.0;
/// Heights of the fog's billows after which their pattern repeats.
const FOG_PERIOD: f64 = 780.0;

shader_struct! {
    pub(crate) struct WeatherUniform as Weather {
        cloud_light: Vec3,
        cloud_base: f32,
        overcast: Vec3,
        cloud_thickness: f32,
        to_cloud_light: Vec3,
        cloud_size: f32,
        cloud_billows: Vec3,
        cloud_density: f32,
        fog_billows: Vec3,
        fog_top: f32,
        cloud_corner: Vec2,
        cloud_cell: IVec2,
        ground_corner: Vec2,
        ground_side: f32,
        ground_level: f32,
        wind: Vec2,
        cirrus_origin: Vec2,
        cloud_cover: f32,
        closure: f32,
        cloud_shadows: f32,
        cloud_opacity: f32,
        fog_density: f32,
        fog_swell: f32,
        fog_period: f32,
        greyness: f32,
        rain: f32,
        snow: f32,
        cirrus: f32,
        cirrus_height: f32,
        ridge_shafts: f32,
        seed: u32,
        is_on_paper: f32,
        lowest_land: f32,
        lift_level: f32,
        cloud_fading: f32,
        unused: Vec2,
    }
}

#[derive(Clone, Copy)]
pub(crate) struct FrameWeather {
    pub uniform: WeatherUniform,
    /// Its bits of `SKY_PARTS`.
    pub parts: u32,
    pub ground: GroundWindow,
}

/// The square of ground that lifts clouds and shades the air. It moves by whole texels, so nothing swims.
#[derive(Clone, Copy)]
pub(crate) struct GroundWindow {
    /// In XZ.
    pub corner: DVec2,
    /// Metres.
    pub side: f64,
    /// Of the tiles that it is made from.
    pub level: u32,
    /// Of those whose slopes lift the air, which follows only the broad shape of the land.
    pub lift_level: u32,
}

impl GroundWindow {
    fn round(eye: DVec3, landscape: &Landscape) -> Self {
        let (grid, root) = (landscape.terrain.grid(), landscape.terrain.root_tile());
        let over_land = (eye.y - landscape.terrain.bounds().max.y).max(1.0);
        let wanted = GROUND_REACH.max((3.0 * over_land).log2().ceil().exp2());
        // Shadows run on a little past the land.
        let whole = 1.2 * grid.extent().max_element();
        let is_whole = whole <= wanted && landscape.terrain.as_endless().is_none();
        let side = if is_whole { whole } else { wanted };
        let texel = side / f64::from(WEATHER_GROUND_TEXELS);
        let centre = if is_whole { DVec2::ZERO } else { (eye.xz() / texel).round() * texel };
        let level_of = |metres: f64| {
            ((metres / grid.cell_size().min_element()).log2().round() as u32).min(root.level)
        };
        let lift_level = level_of(texel.max(0.3 * landscape.weather.clouds.size));
        Self { corner: centre - side / 2.0, side, level: level_of(texel), lift_level }
    }
}

impl FrameWeather {
    /// Whether any of it is marched through the air.
    pub const MARCHED: u32 = SKY_CLOUDS | SKY_FOG | SKY_SHAFTS | SKY_CIRRUS;

    /// Positions on the device are measured from `origin`.
    pub fn new(landscape: &Landscape, frame: &Frame, light: &Illumination, origin: DVec3) -> Self {
        let (weather, ground) = (&landscape.weather, GroundWindow::round(origin, landscape));
        let is_on_paper = frame.settings.background != Background::Sky;
        let sea_level = landscape.water.map_or(f64::MIN, |water| water.level);
        let lowest_land = landscape.terrain.bounds().min.y.max(sea_level);
        let uniform = WeatherUniform {
            ground_corner: (ground.corner - origin.xz()).as_vec2(),
            ground_side: ground.side as f32,
            ground_level: ground.level as f32,
            lift_level: ground.lift_level as f32,
            wind: weather.wind.0.clamp_length_max(50.0).as_vec2(),
            fog_top: NO_WATER,
            lowest_land: (lowest_land - origin.y) as f32,
            is_on_paper: is_on_paper.into(),
            ..bytemuck::Zeroable::zeroed()
        };
        let mut own = Self { uniform, parts: 0, ground };
        own.place_clouds(landscape, light, origin, frame.time);
        if let Some(clouds) = landscape.clouds().filter(|own| !(own.is_scenery && is_on_paper)) {
            own.show_clouds(clouds, origin.y, frame.settings.weather);
        }
        if let Some(fog) = weather.fog.filter(|fog| frame.settings.weather && fog.density > 0.0) {
            // Near the ground the wind is slower.
            own.show_fog(&fog, origin - (0.4 * weather.wind.0 * frame.time).extend(0.0).xzy());
            own.uniform.fog_top = (fog.top - origin.y) as f32;
        }
        if frame.settings.weather && weather.rain + weather.snow > 0.0 {
            (own.uniform.rain, own.uniform.snow) = (weather.rain, weather.snow);
            own.parts |= SKY_SHOWERS | (SKY_SHAFTS * u32::from(own.has(SKY_CLOUDS)));
        }
        let has_haze = landscape.haze.density > 0.0 && landscape.alignment == Alignment::Xz;
        let is_air = matches!(landscape.sky, Sky::Atmosphere(_));
        if has_haze && is_air && frame.settings.fine_detail && !is_on_paper {
            // Under a high sun ridges shade little air.
            let is_low = (light.sun.elevation as f32).smoothstep(20.0, 10.0);
            own.uniform.ridge_shafts = is_low * f32::from(light.sun.shadows);
            let has_shafts = own.uniform.ridge_shafts > 0.0 || own.has(SKY_CLOUD_SHADOWS);
            own.parts |= SKY_SHAFTS * u32::from(has_shafts);
        }
        own
    }

    /// Whether it has any of `parts`.
    pub fn has(&self, parts: u32) -> bool {
        self.parts & parts != 0
    }

    /// Whether its map of the ground is read.
    pub fn meets_ground(&self) -> bool {
        self.has(SKY_CLOUDS | SKY_CLOUD_SHADOWS | SKY_FOG | SKY_SHAFTS)
    }

    fn place_clouds(&mut self, landscape: &Landscape, light: &Illumination, eye: DVec3, time: f64) {
        let clouds = &landscape.weather.clouds;
        let drift = clouds.wind.unwrap_or(landscape.weather.wind).0 * time;
        let among_clouds = eye.xz() - drift;
        let texel = CLOUD_MAP_SIZES * clouds.size / f64::from(CLOUD_MAP_TEXELS);
        let centre = (among_clouds / (MAP_STEP * texel)).round() * MAP_STEP;
        let cell = centre - f64::from(CLOUD_MAP_TEXELS / 2);
        // Billows rise through a cloud as it drifts.
        let risen = among_clouds.extend(eye.y - 0.15 * drift.length()).xzy();
        let heading = self.uniform.wind.as_dvec2().normalize_or(DVec2::X);
        let among_cirrus = DVec2::new(among_clouds.dot(heading), heading.perp_dot(among_clouds));
        let has_air = !matches!(landscape.sky, Sky::Color(_));
        let to_sun = light.sun.direction();
        self.uniform = WeatherUniform {
            cloud_light: light.cloud_light,
            cloud_base: (clouds.altitude - eye.y) as f32,
            overcast: light.overcast * landscape.ambient,
            cloud_thickness: clouds.thickness as f32,
            to_cloud_light: to_sun.with_y(to_sun.y.max(LOWEST_CLOUD_LIGHT)).normalize().as_vec3(),
            cloud_size: clouds.size as f32,
            cloud_billows: (risen / (BILLOW_SIZES * clouds.size)).fract_gl().as_vec3(),
            cloud_density: clouds.extinction(),
            cloud_fading: if has_air { (1.0 / (FADING_SIZES * clouds.size)) as f32 } else { 0.0 },
            cloud_corner: (cell * texel - among_clouds).as_vec2(),
            cloud_cell: cell.as_i64vec2().as_ivec2(),
            cirrus_origin: (among_cirrus / CIRRUS_PERIOD + 0.37 * f64::from(clouds.seed))
                .fract_gl()
                .as_vec2(),
            cirrus_height: (clouds.top() + CIRRUS_CLEARANCE - eye.y) as f32,
            seed: clouds.seed.wrapping_mul(0x9E37_79B9),
            ..self.uniform
        };
    }

    /// To an eye at `altitude` metres. Clouds that are not drawn still shade the land.
    fn show_clouds(&mut self, clouds: &Clouds, altitude: f64, are_drawn: bool) {
        let uniform = &mut self.uniform;
        let has_sky = are_drawn && uniform.is_on_paper == 0.0;
        if has_sky && clouds.cirrus > 0.0 && uniform.cirrus_height > 0.0 {
            uniform.cirrus = clouds.cirrus * (uniform.cirrus_height / 2000.0).min(1.0);
            self.parts |= SKY_CIRRUS;
        }
        if clouds.cover == 0.0 || clouds.density == 0.0 {
            return;
        }
        let opacity = if are_drawn { clouds.opacity_from(altitude) } else { 0.0 };
        uniform.cloud_cover = clouds.cover;
        uniform.closure = clouds.closure();
        // Dense cloud hides all until very little of it is left.
        uniform.cloud_opacity = opacity.powi(4);
        let taken = 1.0 - DIFFUSED_SUN * (1.0 - uniform.closure);
        uniform.cloud_shadows =
            taken * clouds.shadows * if clouds.is_scenery { opacity } else { 1.0 };
        let is_over = (altitude as f32).smoothstep(
            (clouds.altitude + 0.2 * clouds.thickness) as f32,
            (clouds.altitude + 0.7 * clouds.thickness) as f32,
        );
        uniform.greyness = uniform.closure * (1.0 - is_over * opacity);
        self.parts |= (SKY_CLOUDS * u32::from(opacity > 0.0))
            | (SKY_CLOUD_SHADOWS * u32::from(uniform.cloud_shadows > 0.0))
            | (SKY_GREY * u32::from(uniform.closure > 0.0));
    }

    /// `among_fog` is the eye, less how far the fog has drifted.
    fn show_fog(&mut self, fog: &Fog, among_fog: DVec3) {
        let period = FOG_PERIOD * fog.billows.max(0.01);
        let repeats = among_fog * DVec3::new(1.0, 2.0, 1.0) / period;
        self.uniform.fog_billows = repeats.fract_gl().as_vec3();
        self.uniform.fog_density = fog.density;
        self.uniform.fog_swell = fog.billows as f32;
        self.uniform.fog_period = period as f32;
        self.parts |= SKY_FOG;
    }
}
