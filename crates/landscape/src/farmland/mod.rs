//! Parcels of crops, and the lines between them.

mod division;

use glam::{DVec2, Vec3};
use tarnfall_terrain::{Grid, Window, noise_at};

use crate::{AreaIndex, Crop, Error, Rows, Rule, Scatter, Season, Species};

/// Metres to either side of a boundary within which a parcel must lie for it to have a hedge.
const BESIDE: f64 = 1.5;

/// One piece of [`Farmland`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Parcel {
    /// Its outline and its holes, in XZ metres.
    pub rings: Vec<Vec<DVec2>>,
    /// What it bears.
    pub crop: Crop,
    /// The unit direction of its furrows.
    pub heading: DVec2,
    /// Multiplies its crop's colour.
    pub tone: f32,
}

/// All the parcels of a landscape.
#[derive(Debug, Clone)]
pub struct Farmland {
    parcels: Vec<Parcel>,
    season: Season,
    /// The least and the greatest XZ of each parcel.
    corners: Vec<[DVec2; 2]>,
    /// Each parcel is tagged with its place in the list.
    index: AreaIndex,
    window: Window,
}

impl PartialEq for Farmland {
    fn eq(&self, other: &Self) -> bool {
        self.parcels == other.parcels && self.season == other.season && self.window == other.window
    }
}

impl Farmland {
    /// On the ground of `grid`. Where two overlap, the later one shows.
    pub fn new(parcels: Vec<Parcel>, season: Season, grid: Grid) -> Self {
        let tagged = Vec::from_iter(parcels.iter().map(|parcel| &parcel.rings[..]).zip(0..));
        let corners =
            Vec::from_iter(parcels.iter().map(|parcel| corners_of(parcel.rings.iter().flatten())));
        let half = grid.extent() / 2.0;
        let [origin, end] = corners_of(corners.iter().flatten())
            .map(|corner| grid.sample_at(corner.clamp(-half, half)).as_ivec2());
        let window =
            Window { level: 0, origin, size: (end - origin + 1).max(glam::IVec2::ONE).as_uvec2() };
        Self {
            index: AreaIndex::new(grid, &tagged),
            window: window.padded(2),
            parcels,
            season,
            corners,
        }
    }

    /// In the order that they were given.
    pub fn parcels(&self) -> &[Parcel] {
        &self.parcels
    }

    /// Tells the places in that list of the parcels at any position.
    pub fn index(&self) -> &AreaIndex {
        &self.index
    }

    /// The samples that it may cover.
    pub fn window(&self) -> Window {
        self.window
    }

    /// The one that shows at an XZ position.
    pub fn parcel_at(&self, position: DVec2) -> Option<&Parcel> {
        self.index.tags_at(position).last().map(|place| &self.parcels[place as usize])
    }

    /// The stalks of each crop that stands in its season.
    pub fn crops(&self) -> Vec<Scatter> {
        let scatter = |crop: Crop| {
            self.parcels.iter().any(|parcel| parcel.crop == crop).then_some(())?;
            let height = crop.height(self.season)?;
            Some(Scatter {
                rule: Rule::Crop(crop),
                color: Some(crop.color(self.season)),
                scale: 0.9 * height..=1.1 * height,
                ..Scatter::new(
                    Species::Wheat.model(),
                    Species::Wheat.traits().density / f64::from(height).powf(1.5),
                )
            })
        };
        [Crop::Wheat, Crop::Rapeseed].into_iter().filter_map(scatter).collect()
    }

    /// Places `spacing` metres apart on those parts of `boundaries` that run beside a parcel.
    pub fn rows_on(&self, boundaries: &[Vec<DVec2>], spacing: f64) -> Result<Rows, Error> {
        let is_beside = |position: DVec2, heading: DVec2| {
            let sides = [-BESIDE, BESIDE].map(|side| position + heading.perp() * side);
            sides.into_iter().any(|side| self.parcel_at(side).is_some())
        };
        Ok(Rows::along(boundaries, spacing, 0.0)?.only(is_beside))
    }

    /// False if no parcel of `crop` comes into an XZ rectangle.
    pub(crate) fn may_have(&self, crop: Crop, min: DVec2, max: DVec2) -> bool {
        self.parcels.iter().zip(&self.corners).any(|(parcel, [least, most])| {
            parcel.crop == crop && least.cmple(max).all() && most.cmpge(min).all()
        })
    }

    /// The linear albedo of the crop at an XZ position, and how far it hides the material there.
    pub(crate) fn color_at(&self, position: DVec2) -> Option<(Vec3, f32)> {
        let parcel = self.parcel_at(position)?;
        // Soil and ripeness vary in patches, which tillage draws out along the furrows.
        let own = DVec2::new(position.dot(parcel.heading), position.perp_dot(parcel.heading));
        let patches =
            noise_at(11, position / 45.0) + 0.6 * noise_at(12, own / DVec2::new(70.0, 11.0));
        let cover = if parcel.crop == Crop::Pasture { 0.55 } else { 0.85 };
        Some((parcel.crop.color(self.season) * parcel.tone * (1.0 + 0.16 * patches as f32), cover))
    }
}

fn corners_of<'a>(points: impl Iterator<Item = &'a DVec2>) -> [DVec2; 2] {
    points.fold([DVec2::MAX, DVec2::MIN], |[least, most], at| [least.min(*at), most.max(*at)])
}
