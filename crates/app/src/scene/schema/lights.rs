use serde::Deserialize;

use super::{Amount, Interval, List, MapPoint, Number, Point, Positive, Rgb};

const fn rgb(red: f64, green: f64, blue: f64) -> Rgb {
    List([Amount(red), Amount(green), Amount(blue)])
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LightKeys {
    pub position: Point,
    pub color: Rgb,
    pub intensity: Amount,
    pub range: Amount,
    pub radius: Amount,
    pub glow: Option<Amount>,
}

impl Default for LightKeys {
    fn default() -> Self {
        Self {
            position: List([Number(0.0); 3]),
            color: rgb(1.0, 1.0, 1.0),
            intensity: Amount(500.0),
            range: Amount(60.0),
            radius: Amount(1.0),
            glow: None,
        }
    }
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OrbKeys {
    pub count: u32,
    pub seed: u64,
    pub center: MapPoint,
    pub orbit: Interval,
    pub height: Interval,
    pub speed: Amount,
    pub drift: Amount,
    pub colors: Vec<Rgb>,
    pub intensity: Amount,
    pub range: Amount,
    pub radius: Amount,
    pub glow: Option<Amount>,
}

impl Default for OrbKeys {
    fn default() -> Self {
        Self {
            count: 64,
            seed: 1,
            center: List([Number(0.0); 2]),
            orbit: Interval { least: 40.0, most: 160.0 },
            height: Interval { least: 5.0, most: 12.0 },
            speed: Amount(3.0),
            drift: Amount(10.0),
            colors: vec![rgb(1.0, 0.4, 0.08), rgb(0.1, 0.7, 1.0), rgb(1.0, 0.15, 0.45)],
            intensity: Amount(1500.0),
            range: Amount(45.0),
            radius: Amount(1.0),
            glow: None,
        }
    }
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FireflyKeys {
    pub count: u32,
    pub seed: u64,
    pub center: MapPoint,
    pub ring: Interval,
    pub swarms: u32,
    pub swarm_radius: Amount,
    pub height: Interval,
    pub speed: Amount,
    pub pulse: Positive,
    pub color: Rgb,
    pub intensity: Amount,
    pub range: Amount,
    pub radius: Amount,
    pub glow: Option<Amount>,
}

impl Default for FireflyKeys {
    fn default() -> Self {
        Self {
            count: 1000,
            seed: 1,
            center: List([Number(0.0); 2]),
            ring: Interval { least: 0.0, most: 100.0 },
            swarms: 20,
            swarm_radius: Amount(10.0),
            height: Interval { least: 0.5, most: 3.5 },
            speed: Amount(0.7),
            pulse: Positive(3.0),
            color: rgb(0.8, 1.0, 0.2),
            intensity: Amount(3.0),
            range: Amount(4.0),
            radius: Amount(0.05),
            glow: None,
        }
    }
}
