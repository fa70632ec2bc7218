//! `[[farmland]]`.

use std::sync::Arc;

use glam::DVec2;
use tarnfall_landscape::{Crop, Farmland, Landscape, Parcel, Rule, Scatter, Season, Species};
use tarnfall_terrain::{Basin, Surface};

use super::rows::usual_spacing;
use crate::error::{Result, Within};
use crate::place::Place;
use crate::schema::macros::{choices, keys};
use crate::schema::values::{Amount, Positive, Share};
use crate::shapes::{Places, VectorFileKeys};
use crate::site::Site;

const USUAL_SIZE: f64 = 120.0;
const USUAL_SLOPE: f64 = 14.0;
const USUAL_TREES: f64 = 0.25;
/// Metres between the trees of a boundary that has all that it can.
const TREE_SPACING: f64 = 11.0;

keys! {
    /// Land that is divided into parcels, each with its own crop. Nothing wild grows on them but the
    /// grass of pastures.
    #[serde(default)]
    pub struct FarmlandKeys {
        /// The corners of its outline.
        #[key(unit = "m", replaces = &["file"], start = "[[-200, -200], [200, -200], [200, 200], [-200, 200]]")]
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub points: Vec<Place>,
        /// Each polygon of this vector file is one.
        #[key(replaces = &["points"])]
        pub file: Option<VectorFileKeys>,
        /// Across a usual parcel. An outline that is no larger stays whole.
        #[key(unit = "m", log = [30.0, 1000.0], default = USUAL_SIZE)]
        pub size: Option<Positive>,
        /// Each parcel takes one of them at random. Name one twice to have more of it.
        #[key(fitted = "wheat twice, pasture twice, ploughed and rapeseed")]
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub crops: Vec<ParcelCropKey>,
        /// What stands between the parcels.
        #[key(default = "hedge")]
        pub boundary: Option<BoundaryKey>,
        /// How much of that has trees over it.
        #[key(default = USUAL_TREES)]
        pub trees: Option<Share>,
        /// A parcel that is steeper stays wild, as does one in the sea or a lake.
        #[key(unit = "°", linear = [0.0, 45.0], default = USUAL_SLOPE)]
        pub max_slope: Option<Amount>,
        /// Of the parcels and their crops.
        #[key(default = 1)]
        pub seed: Option<u64>,
    }
}

choices! {
    #[derive(Default)]
    pub enum ParcelCropKey as Crop {
        #[default]
        Wheat = "wheat",
        Rapeseed = "rapeseed",
        Pasture = "pasture",
        Ploughed = "ploughed",
    }
}

choices!(
    pub enum BoundaryKey {
        Hedge = "hedge",
        Wall = "wall",
        None = "none",
    }
);

/// Gives `landscape` the parcels of `all`, with their crops and boundaries.
pub(super) fn sow(
    all: &[FarmlandKeys],
    site: &Site<'_>,
    lakes: &[&Basin],
    season: Season,
    landscape: &mut Landscape,
) -> Result<()> {
    let (chart, mut parcels, mut boundaries) = (site.chart(), Vec::new(), Vec::new());
    for (index, keys) in all.iter().enumerate() {
        let table = &format!("farmland.{index}");
        let places = Places { chart: Some(&chart), origin: site.origin, table };
        let polygons = places.polygons(&keys.points, keys.file.as_ref())?;
        let size = keys.size.map_or(USUAL_SIZE, f64::from);
        let (own, lines) =
            Parcel::divide(&polygons, size, &keys.crops(), keys.seed.unwrap_or(1)).within(table)?;
        parcels.extend(own.into_iter().filter(|parcel| keys.can_farm(parcel, site, lakes)));
        boundaries.push(lines);
    }
    if parcels.is_empty() {
        if !all.is_empty() {
            site.reporter
                .warn("farmland: no parcel is dry and level enough; move it, or raise `max_slope`");
        }
        return Ok(());
    }
    let farmland = Farmland::new(parcels, season, site.terrain.grid());
    landscape.planting.scatters.extend(farmland.crops());
    for (index, (keys, lines)) in all.iter().zip(&boundaries).enumerate() {
        let border = match keys.boundary.unwrap_or(BoundaryKey::Hedge) {
            BoundaryKey::Hedge => Some(Species::Shrub),
            BoundaryKey::Wall => Some(Species::Wall),
            BoundaryKey::None => None,
        };
        let border = border.map(|species| (species, usual_spacing(&species.model()), 1.0));
        let trees = (Species::Broadleaf, TREE_SPACING, keys.trees.map_or(USUAL_TREES, f64::from));
        for (species, spacing, share) in border.into_iter().chain([trees]).filter(|own| own.2 > 0.0)
        {
            let rows = farmland.rows_on(lines, spacing).within(&format!("farmland.{index}"))?;
            let mut scatter = Scatter::in_rows(species.model_in(season), rows);
            scatter.season = season;
            if let Rule::Mask(mask) = &mut scatter.rule {
                mask.opacity = share as f32;
            }
            landscape.planting.scatters.push(scatter);
        }
    }
    landscape.farmland = Some(Arc::new(farmland));
    Ok(())
}

impl FarmlandKeys {
    fn crops(&self) -> Vec<Crop> {
        use Crop::{Pasture, Ploughed, Rapeseed, Wheat};
        if self.crops.is_empty() {
            return vec![Wheat, Wheat, Pasture, Pasture, Ploughed, Rapeseed];
        }
        self.crops.iter().copied().map(Crop::from).collect()
    }

    /// By the ground at its middle, and halfway from there to each corner.
    fn can_farm(&self, parcel: &Parcel, site: &Site<'_>, lakes: &[&Basin]) -> bool {
        let (ground, middle) = (site.terrain, parcel.middle());
        let inner = parcel.rings[0].iter().map(|corner| corner.midpoint(middle));
        let slope = |at: DVec2| {
            let is_dry = ground.height_at(at)? > site.water_level.unwrap_or(f64::MIN)
                && !lakes.iter().any(|lake| lake.covers(at));
            Some(if is_dry { ground.normal_at(at)?.y.acos().to_degrees() } else { 90.0 })
        };
        // Endless land is known only round its origin, and what lies beyond is taken on trust.
        let slopes = Vec::from_iter(inner.chain([middle]).filter_map(slope));
        slopes.iter().sum::<f64>()
            <= self.max_slope.map_or(USUAL_SLOPE, f64::from) * slopes.len() as f64
    }
}
