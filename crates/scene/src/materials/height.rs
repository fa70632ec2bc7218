use glam::Vec3;
use tarnfall_landscape::{HeightRamp, Material, RampStop, srgb};

use super::kind::MakesMaterial;
use crate::error::Result;
use crate::schema::LandSize;
use crate::schema::macros::{any_of, choices, keys};
use crate::schema::values::{Number, Rgb};
use crate::site::Site;

/// The tints of a school atlas in sRGB, from lowland to summit.
const ATLAS: [[u8; 3]; 7] = [
    [74, 120, 78],
    [128, 152, 92],
    [196, 184, 120],
    [184, 140, 88],
    [146, 108, 84],
    [176, 164, 160],
    [244, 244, 246],
];

keys! {
    /// A colour for each height.
    #[serde(default)]
    pub struct HeightKeys {
        /// `grey` runs from black to white, and `atlas` from green through brown to white above the
        /// shore. A list of colours is spread evenly over the relief. Up to 64 stops ascend.
        #[key(default = "grey")]
        pub ramp: Option<RampKeys>,
    }
}

any_of! {
    /// The colours of a ramp.
    pub enum RampKeys
    expecting "expected \"grey\", \"atlas\", a list of colours, or a list of { height, color }" {
        /// One that is built in.
        Named(RampName),
        /// Spread over the relief.
        Even(Vec<Rgb>),
        /// Each at its height.
        Stops(Vec<StopKeys>),
    }
}

choices!(
    #[derive(Default)]
    pub enum RampName {
        #[default]
        Grey = "grey",
        Atlas = "atlas",
    }
);

keys! {
    /// One colour of a ramp.
    pub struct StopKeys {
        /// Where it lies.
        #[key(unit = "m", slider = LandSize::heights, required = true)]
        pub height: Number,
        /// Its albedo.
        #[key(required = true)]
        pub color: Rgb,
    }
}

impl MakesMaterial for HeightKeys {
    fn material(&self, site: &Site<'_>) -> Result<Material> {
        let bounds = site.terrain.bounds();
        let shore = site.water_level.map(|level| level.clamp(bounds.min.y, bounds.max.y));
        let spread = |colors: Vec<Vec3>, lowest: f64| {
            let step = (bounds.max.y - lowest) / (colors.len().max(2) - 1) as f64;
            let stop =
                |(index, color)| RampStop { height: lowest + step * f64::from(index), color };
            (0..).zip(colors).map(stop).collect()
        };
        let mut stops: Vec<RampStop> = match &self.ramp {
            None | Some(RampKeys::Named(RampName::Grey)) => {
                spread(vec![Vec3::ZERO, Vec3::ONE], bounds.min.y)
            }
            Some(RampKeys::Named(RampName::Atlas)) => {
                let colors =
                    ATLAS.map(|[red, green, blue]| 0.7 * srgb::decode([red, green, blue, 0]));
                spread(colors.into(), shore.unwrap_or(bounds.min.y))
            }
            Some(RampKeys::Even(colors)) => {
                spread(colors.iter().map(|&color| color.into()).collect(), bounds.min.y)
            }
            Some(RampKeys::Stops(stops)) => stops
                .iter()
                .map(|stop| RampStop { height: stop.height.0, color: stop.color.into() })
                .collect(),
        };
        stops.iter_mut().for_each(|stop| stop.height *= site.exaggeration);
        Ok(Material::of(HeightRamp(stops)))
    }
}
