mod material;

use std::fmt;
use std::sync::Arc;

use glam::Vec3;
use tarnfall_terrain::{
    Alignment, Area, Map, MapCache, Paint, RiverCourse, RoadCourse, Surface, Terrain,
};

pub use material::{Comparable, Material, MaterialKind};

use crate::{
    Atmosphere, Clip, Clouds, DataLayer, Drawing, Error, Farmland, Haze, Lake, Layers, Planting,
    Sky, Water, WaterTexture, Waterfall, Weather, Zones,
};

/// What stays put.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Landscape {
    /// The ground.
    pub terrain: Arc<Terrain>,
    /// How the ground is coloured.
    pub material: Material,
    /// Layers and colour painted over the material's own.
    pub paint: Paint,
    /// The plane that the ground lies in. A wall should have no plinth, haze, water or rivers, which
    /// stay level.
    pub alignment: Alignment,
    /// Walls under the terrain's edges, if any. Water ends at them.
    pub plinth: Option<Plinth>,
    /// The background, which is also the ambient light.
    pub sky: Sky,
    /// Multiplies the light that the sky gives.
    pub ambient: f32,
    /// The air.
    pub haze: Haze,
    /// The height in metres at which the haze has its full density; by default the lowest ground's.
    pub haze_floor: Option<f64>,
    /// Clouds, fog, rain and wind.
    pub weather: Weather,
    /// Metres ahead past which no ground is drawn or loaded; infinite by default.
    pub view_distance: f64,
    /// The lake or sea, if any.
    pub water: Option<Water>,
    /// Where the water does not stand though the ground is below it, if anywhere. The map's corner
    /// texels lie at the terrain's corners.
    pub dry_basins: Option<Arc<Map<bool>>>,
    /// An image that drifts over the water, if any.
    pub water_texture: Option<WaterTexture>,
    /// Any waterfalls.
    pub waterfalls: Vec<Waterfall>,
    /// The rivers that the terrain was carved for. Their highest falls get spray and mist.
    pub rivers: Vec<Arc<RiverCourse>>,
    /// Water at other levels, each in its own hollow.
    pub lakes: Vec<Lake>,
    /// The roads that the terrain was cut and filled for. Nothing is strewn on them.
    pub roads: Vec<Arc<RoadCourse>>,
    /// Parcels of crops, if any. Nothing wild grows on them.
    pub farmland: Option<Arc<Farmland>>,
    /// Ground on which nothing is strewn, such as pads.
    pub clearings: Vec<Area>,
    /// Weights from 0 to 255 that are shown as a tint on the ground, such as a mask's in an editor.
    pub highlight: Option<Arc<Map<u8>>>,
    /// Plants, rocks and objects. A wall should have none.
    pub planting: Planting,
    /// Tracks, outlines and markers, from the lowest up. A wall should have none.
    pub drawings: Arc<[Drawing]>,
    /// Values that are shown as colours on the ground, under the drawings, from the lowest up.
    pub data: Vec<Arc<DataLayer>>,
    /// The outline along which the land is cut, if any. It wants a plinth.
    pub clip: Option<Arc<Clip>>,
    /// Where light maps are kept between runs, if anywhere.
    pub kept_maps: Option<KeptMaps>,
    /// The most device memory that terrain tiles may take, in bytes. 512 MiB by default.
    pub tile_memory: u64,
    /// Multiplies how large the texels of tiles may grow in the picture, so that fewer are made; 1 by default.
    pub texel_scale: f64,
}

impl Landscape {
    /// `terrain` under a daylight sky, in natural layers that suit its heights and slopes.
    pub fn new(terrain: Arc<Terrain>) -> Self {
        let layers = Layers::natural(&Zones::fitted_to(&terrain, None), &terrain.grid());
        Self::with_material(terrain, Material::Layers(Arc::new(layers)))
    }

    /// `terrain` under a daylight sky.
    pub fn with_material(terrain: Arc<Terrain>, material: Material) -> Self {
        Self {
            material,
            paint: Paint::default(),
            alignment: Alignment::Xz,
            plinth: None,
            sky: Sky::Atmosphere(Atmosphere::default()),
            ambient: 1.0,
            haze: Haze::fitted_to(&terrain),
            haze_floor: None,
            weather: Weather::fitted_to(&terrain),
            view_distance: f64::INFINITY,
            water: None,
            dry_basins: None,
            water_texture: None,
            waterfalls: Vec::new(),
            rivers: Vec::new(),
            lakes: Vec::new(),
            roads: Vec::new(),
            farmland: None,
            clearings: Vec::new(),
            highlight: None,
            planting: Planting::default(),
            drawings: Arc::default(),
            data: Vec::new(),
            clip: None,
            kept_maps: None,
            tile_memory: 512 << 20,
            texel_scale: 1.0,
            terrain,
        }
    }

    /// Fails, naming the field, if one of its material, its planting, its weather or its waterfalls is out of range.
    pub fn check(&self) -> Result<(), Error> {
        self.material.check()?;
        self.planting.check()?;
        self.weather.check()?;
        self.drawings
            .iter()
            .flat_map(|drawing| &drawing.marks)
            .try_for_each(|mark| mark.pen.check())?;
        self.waterfalls.iter().try_for_each(Waterfall::check)
    }

    /// Turns the ground into the plane of `alignment`. A wall loses all that must lie level.
    pub fn align(&mut self, alignment: Alignment) {
        if alignment == Alignment::Xz {
            self.alignment = alignment;
            return;
        }
        *self = Self {
            alignment,
            plinth: None,
            haze: Haze::NONE,
            weather: self.weather.cleared(),
            water: None,
            waterfalls: Vec::new(),
            rivers: Vec::new(),
            lakes: Vec::new(),
            farmland: None,
            planting: Planting::default(),
            drawings: Arc::default(),
            data: Vec::new(),
            clip: None,
            ..self.clone()
        };
    }

    /// Those of its weather, unless they are only scenery and its sky is no atmosphere.
    pub fn clouds(&self) -> Option<&Clouds> {
        let clouds = &self.weather.clouds;
        (!clouds.is_scenery || matches!(self.sky, Sky::Atmosphere(_))).then_some(clouds)
    }

    /// Whether the clip, if any, leaves the land at X and Z metres.
    pub fn shows(&self, position: glam::DVec2) -> bool {
        self.clip.as_ref().is_none_or(|clip| clip.contains(position))
    }

    /// The runs of two or more of `items` whose XZ positions the clip leaves.
    pub fn stretches_shown<'a, T>(
        &'a self,
        items: &'a [T],
        position: fn(&T) -> glam::DVec2,
    ) -> impl Iterator<Item = &'a [T]> {
        items.split(move |item| !self.shows(position(item))).filter(|run| run.len() > 1)
    }
}

/// A store of derived maps.
#[derive(Clone)]
pub struct KeptMaps(pub Arc<dyn MapCache>);

impl fmt::Debug for KeptMaps {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("KeptMaps")
    }
}

/// Walls from the terrain's edges, and from those of its holes, down to a floor.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Plinth {
    /// Metres from the lowest ground to the floor.
    pub depth: f64,
    /// Linear RGB.
    pub color: Vec3,
}

impl Plinth {
    /// Dark stone, as thick as suits the terrain's width.
    pub fn fitted_to(terrain: &Terrain) -> Self {
        let width = terrain.grid().extent().element_product().sqrt();
        Self { depth: 0.025 * width, color: Vec3::new(0.115, 0.095, 0.08) }
    }
}
