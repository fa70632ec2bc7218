//! The maps that all a frame's views share: the ground, the clouds, their shadows and the dome of the sky.

use tarnfall_gpu::{
    Bindings, Encoder, Extent, Format, Image, ImageDesc, ImageLayer, ImageShape, Load,
    PipelineDesc, Sampler,
};
use tarnfall_landscape::bake::Billows;

use super::march;
use crate::cache::Derived;
use crate::change::Change;
use crate::context::ViewContext;
use crate::passes::FULLSCREEN;
use crate::recorder::Recorder;
use crate::shader::shared::{
    CLOUD_MAP_TEXELS, CLOUD_SHADOW_TEXELS, SKY_CLOUD_SHADOWS, SKY_CLOUDS, SKY_FOG,
    WEATHER_GROUND_TEXELS,
};
use crate::shader::{binding, spirv};
use crate::targets::{HDR, KeptMap, Target};
use crate::weather::FrameWeather;
use crate::{Error, Landscape};

/// What is bound in place of the weather that a frame lacks.
struct StandIns {
    /// One texel that adds no light and hides nothing.
    clear_air: Image,
    no_billows: Image,
}

impl Derived for StandIns {
    fn derive(encoder: &mut Encoder<'_>, _: &Landscape) -> Result<Self, Error> {
        let desc = ImageDesc::texture(Format::Rgba8, Extent::new(1, 1));
        let clear_air = Image::new(encoder.device(), desc)?;
        encoder.write_image(&clear_air.layer(0), 0, &[0, 0, 0, u8::MAX])?;
        Ok(Self { clear_air, no_billows: upload_volume(encoder, 1, &[0])? })
    }

    fn is_outdated_by(_: &Change<'_>) -> bool {
        false
    }
}

struct BillowVolume(Image);

impl Derived for BillowVolume {
    fn derive(encoder: &mut Encoder<'_>, _: &Landscape) -> Result<Self, Error> {
        upload_volume(encoder, Billows::SIDE, Billows::get().texels()).map(Self)
    }

    fn is_outdated_by(_: &Change<'_>) -> bool {
        false
    }
}

fn upload_volume(encoder: &mut Encoder<'_>, side: u32, texels: &[u8]) -> Result<Image, Error> {
    let desc = ImageDesc::texture(Format::R8, Extent::new(side, side));
    let image = Image::new(encoder.device(), desc.shaped(ImageShape::Volume(side)))?;
    encoder.write_image(&image.layer(0), 0, texels)?;
    Ok(image)
}

/// One square map, and the shader that fills it.
struct Map<'a> {
    target: Target,
    format: Format,
    side: u32,
    desc: PipelineDesc<'a>,
}

impl Map<'_> {
    /// Unless it was last drawn from the same `sources`.
    fn draw(
        self,
        recorder: &mut Recorder<'_, '_>,
        bindings: &Bindings,
        sources: impl std::hash::Hash,
    ) -> Result<ImageLayer, Error> {
        let desc = ImageDesc::target(self.format, Extent::new(self.side, self.side));
        let image = recorder.target(self.target, desc)?.layer(0);
        if recorder.cache.is_outdated(KeptMap(self.target, 0), (sources, self.desc.constants)) {
            let draw = recorder.fullscreen(self.desc, bindings.clone())?;
            recorder.filter(self.desc.name, &image, Load::Discard, draw)?;
        }
        Ok(image)
    }
}

/// Returns the view's bindings with the maps added.
pub(crate) fn draw(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
) -> Result<Bindings, Error> {
    let (weather, stand_ins) = (&main.weather, recorder.derived::<StandIns>()?);
    let mut bindings = march::bind_none(recorder, main.bindings(), &stand_ins.clear_air)?;
    for name in [binding::CLOUD_SHADOWS, "cloud_columns", "weather_ground", "weather_dome"] {
        bindings = bindings.image(name, &stand_ins.clear_air, Sampler::Bilinear);
    }
    let billows = match weather.has(SKY_CLOUDS | SKY_CLOUD_SHADOWS | SKY_FOG) {
        true => recorder.derived::<BillowVolume>()?.0.clone(),
        false => stand_ins.no_billows.clone(),
    };
    bindings = bindings.image("billows", &billows, Sampler::Tiling);
    if !weather.meets_ground() {
        return Ok(bindings);
    }

    let (window, tiles) = (weather.ground, recorder.ground.pool.version());
    let place = [window.corner.x, window.corner.y, window.side].map(f64::to_bits);
    let map = Map {
        target: Target::WeatherGround,
        format: Format::Rg16Float,
        side: WEATHER_GROUND_TEXELS,
        desc: PipelineDesc::new("weather ground", FULLSCREEN, spirv!("weather_ground.frag")),
    };
    let sun = main.uniform.sun_direction.to_array().map(f32::to_bits);
    let ground = map.draw(recorder, &bindings, (place, tiles, sun))?;
    bindings = bindings.layer("weather_ground", &ground, Sampler::Bilinear);
    if !weather.has(SKY_CLOUDS | SKY_CLOUD_SHADOWS) {
        return Ok(bindings);
    }

    let sources = (bytemuck::bytes_of(&weather.uniform), place, tiles);
    let map = Map {
        target: Target::CloudColumns,
        format: Format::Rg16Float,
        side: CLOUD_MAP_TEXELS,
        desc: PipelineDesc::new("cloud columns", FULLSCREEN, spirv!("cloud_columns.frag")),
    };
    let columns = map.draw(recorder, &bindings, sources)?;
    bindings = bindings.layer("cloud_columns", &columns, Sampler::Bilinear);
    let steps = [if main.frame.settings.fine_detail { 10 } else { 6 }];
    let desc = PipelineDesc::new("cloud shadows", FULLSCREEN, spirv!("cloud_shadows.frag"));
    let desc = desc.constants(&steps);
    let map = Map { target: Target::CloudShadows, format: HDR, side: CLOUD_SHADOW_TEXELS, desc };
    let shadows = map.draw(recorder, &bindings, sources)?;
    Ok(bindings.layer(binding::CLOUD_SHADOWS, &shadows, Sampler::Bilinear))
}

/// Returns the view's bindings with the dome added, as it is seen from under the eye.
pub(crate) fn draw_dome(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
) -> Result<Bindings, Error> {
    if !main.weather.has(FrameWeather::MARCHED) {
        return Ok(main.bindings());
    }
    let constants = march::constants(main);
    let desc = PipelineDesc::new("weather dome", FULLSCREEN, spirv!("weather_dome.frag"));
    let desc = desc.constants(&constants);
    let (side, bindings) = march::bind_dome(recorder, main)?;
    let map = Map { target: Target::WeatherDome, format: HDR, side, desc };
    let sources = [bytemuck::bytes_of(&main.weather.uniform), bytemuck::bytes_of(&main.uniform)];
    let dome = map.draw(recorder, &bindings, (sources, side, recorder.ground.pool.version()))?;
    Ok(main.bindings().layer("weather_dome", &dome, Sampler::Bilinear))
}
