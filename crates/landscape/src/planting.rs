//! What stands on the ground, and where.

use std::f32::consts::PI;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec2, Vec3};
use tarnfall_terrain::{Cover, Mask, PointPattern};

use crate::error::require;
use crate::{Crop, Error, GroundKind, Model, Rows, Season, Species, Zones};

/// The most times over that one scatter's models may cover the ground.
const MOST_OVERLAP: f64 = 50.0;

/// All that stands on a landscape. The default is nothing.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Planting {
    /// Models that are strewn by rules; see also [`Vegetation`](crate::Vegetation).
    pub scatters: Vec<Scatter>,
    /// Models that are placed one by one. Natural scatters keep clear of them.
    pub objects: Vec<Object>,
    /// Multiplies how far plants sway; 1 by default.
    pub wind: f32,
    /// True metres from which snow lies on all of it; ∞ by default.
    pub snow_line: f64,
}

/// One model, strewn over the ground. Where each instance stands depends on place and seed alone.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Scatter {
    /// What is strewn.
    pub model: Arc<Model>,
    /// Instances to a hectare of map, where its share is 1.
    pub density: f64,
    /// Chooses the places. Different models get different ones from the same seed.
    pub seed: u64,
    /// Its share at each place, before any paint.
    pub rule: Rule,
    /// The places that it may take, if they are not at random; see [`Scatter::in_rows`].
    pub rows: Option<Arc<Rows>>,
    /// From 0, upright, to 1: how far instances lean with the ground. In rows they lean only along those.
    pub align: f32,
    /// Metres by which instances are sunk. By default it is as far as keeps their feet on a slope.
    pub sink: Option<f32>,
    /// The sizes of instances, as multiples of the model's.
    pub scale: RangeInclusive<f32>,
    /// Whether it may stand under the lake, the sea and rivers.
    pub in_water: bool,
    /// The mean albedo to which its instances are tinted, if they are not left as the model and the season have them.
    pub color: Option<Vec3>,
    /// Leaves are fresh in spring and turn in autumn. For winter, see [`Species::model_in`].
    pub season: Season,
}

/// Where a [`Scatter`] lies.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Rule {
    /// By a mask, whose `layer` is one of the material's.
    Mask(Mask),
    /// Where its species would grow.
    Natural(Arc<Habitat>),
    /// On the parcels that have this crop.
    Crop(Crop),
}

/// What a [`Vegetation`](crate::Vegetation)'s scatters read the land by.
#[derive(Debug, Clone, PartialEq)]
pub struct Habitat {
    pub(crate) zones: Zones,
    pub(crate) seed: u64,
    /// Each tree, with its weight against the others.
    pub(crate) trees: Vec<(Species, f32)>,
    /// The share of grassland that is under single trees.
    pub(crate) lone_trees: f32,
    pub(crate) cover: Cover,
    /// For each of its layers.
    pub(crate) grounds: Vec<Option<GroundKind>>,
}

/// One model in one place.
#[derive(Debug, Clone, PartialEq)]
pub struct Object {
    /// What stands there.
    pub model: Arc<Model>,
    /// How it stands.
    pub instance: Instance,
}

/// How one copy of a model stands.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// Of the model's origin, in metres.
    pub position: DVec3,
    /// Degrees clockwise from above.
    pub rotation: f32,
    /// X and Z of the unit vector that the model's top points along, once it is turned.
    pub lean: Vec2,
    /// Multiplies the model's size.
    pub scale: f32,
    /// Metres by which it is drawn below `position`, so that its foot does not overhang a slope.
    pub sunk: f32,
    /// Multiplies its colour.
    pub tint: Vec3,
    /// From 0, in the open, to 1, in a closed stand of its like.
    pub crowding: f32,
    /// From 0 to 1, at random. With distance, the lowest give way first.
    pub rank: f32,
    /// Which of the model's shapes it has.
    pub shape: u32,
}

impl Default for Planting {
    fn default() -> Self {
        Self { scatters: Vec::new(), objects: Vec::new(), wind: 1.0, snow_line: f64::INFINITY }
    }
}

impl Planting {
    /// From 0 to 1: how far autumn has turned the leaves at `altitude` true metres. It comes down from the snow.
    pub(crate) fn turned_at(&self, altitude: f32) -> f32 {
        let below_snow = (self.snow_line as f32 - altitude).clamp(0.0, 2500.0);
        1.0 - 0.5 * below_snow / 2500.0
    }

    /// Whether nothing stands anywhere.
    pub fn is_empty(&self) -> bool {
        self.scatters.is_empty() && self.objects.is_empty()
    }

    /// Fails, naming the field, if one is out of range.
    pub fn check(&self) -> Result<(), Error> {
        require((0.0..=100.0).contains(&self.wind), "wind", "from 0 to 100")?;
        self.objects.iter().try_for_each(Object::check)?;
        self.scatters.iter().try_for_each(Scatter::check)
    }
}

impl Scatter {
    /// `density` to a hectare on all dry ground, in the sizes that suit `model`.
    pub fn new(model: Arc<Model>, density: f64) -> Self {
        let [least, most] = model.species().map_or([0.8, 1.2], |species| species.traits().scale);
        Self {
            model,
            density,
            seed: Self::USUAL_SEED,
            rule: Rule::Mask(Mask::default()),
            rows: None,
            align: 0.0,
            sink: None,
            scale: least..=most,
            color: None,
            season: Season::Summer,
            in_water: false,
        }
    }

    /// `model` at each place of `rows`. What is built follows their line at one size, and plants vary.
    pub fn in_rows(model: Arc<Model>, rows: Rows) -> Self {
        let is_wild = model.species().is_some_and(|species| !species.is_built());
        let usual = Self::new(model, rows.density());
        Self {
            scale: match usual.model.species() {
                Some(Species::Shrub) => 1.1..=1.6,
                _ if is_wild => 0.8..=1.2,
                _ => 1.0..=1.0,
            },
            align: f32::from(usual.model.species() == Some(Species::Wall)),
            rows: Some(Arc::new(rows)),
            ..usual
        }
    }

    /// Fails, naming the field, if one is out of range.
    pub fn check(&self) -> Result<(), Error> {
        require((0.0..=1.0).contains(&self.align), "align", "from 0 to 1")?;
        let (least, most) = (*self.scale.start(), *self.scale.end());
        require(1e-4 <= least && least <= most && most <= 1e4, "scale", "from 0.0001 to 10,000")?;
        let fits = (0.0..=PointPattern::MAX_DENSITY).contains(&self.density);
        require(fits, "density", "from 0 to 1,000,000 to a hectare")?;
        let requirement =
            "lower, or `scale` smaller: the models may cover the ground 50 times at most";
        require(self.rows.is_some() || self.overlap() <= MOST_OVERLAP, "density", requirement)
    }

    /// Metres across a middling instance, or to its top if that is more.
    pub fn size(&self) -> f32 {
        self.model.measures().size * self.middling_scale()
    }

    /// How many times its instances cover the ground, where its share is 1.
    pub fn overlap(&self) -> f64 {
        let radius = self.model.measures().radius * self.middling_scale();
        self.density * 1e-4 * f64::from(PI * radius * radius)
    }

    /// What multiplies the model's colour. `turned` is from 0 to 1: how far autumn has gone there.
    pub(crate) fn tint(&self, turned: f32) -> Vec3 {
        let own = self.model.measures().color.max(Vec3::splat(1e-3));
        let autumn = self.model.species().and_then(|species| species.traits().autumn);
        match (self.color, autumn, self.season) {
            (Some(color), ..) => color / own,
            (_, Some(color), Season::Autumn) => Vec3::ONE.lerp(color / own, turned),
            (_, Some(_), Season::Spring) => Vec3::new(1.45, 1.4, 1.0),
            (_, Some(color), Season::Winter)
                if !self.model.species().is_some_and(Species::sheds_leaves) =>
            {
                color / own
            }
            _ => Vec3::ONE,
        }
    }

    fn middling_scale(&self) -> f32 {
        0.5 * (self.scale.start() + self.scale.end())
    }
}

impl Object {
    /// Fails, naming the field, if one is out of range.
    pub fn check(&self) -> Result<(), Error> {
        let Instance { position, rotation, scale, shape, .. } = self.instance;
        require(position.is_finite() && rotation.is_finite(), "position", "finite")?;
        require((shape as usize) < self.model.shape_count(), "shape", "one of the model's")?;
        require((1e-4..=1e4).contains(&scale), "scale", "from 0.0001 to 10,000")
    }

    /// Metres from its axis to its outline, seen from above.
    pub fn radius(&self) -> f64 {
        f64::from(self.model.measures().radius * self.instance.scale)
    }
}

impl Instance {
    /// A model's first shape, as it is, with its origin at `position`.
    pub fn at(position: DVec3) -> Self {
        Self {
            position,
            rotation: 0.0,
            lean: Vec2::ZERO,
            scale: 1.0,
            sunk: 0.0,
            tint: Vec3::ONE,
            crowding: 0.0,
            rank: 1.0,
            shape: 0,
        }
    }

    /// Its rotation and its lean together.
    pub fn orientation(&self) -> Quat {
        let upright = (1.0 - self.lean.length_squared()).max(0.0).sqrt();
        let top = Vec3::new(self.lean.x, upright, self.lean.y).normalize();
        Quat::from_rotation_arc(Vec3::Y, top) * Quat::from_rotation_y(-self.rotation.to_radians())
    }
}
