use std::sync::Arc;

use glam::{FloatExt, UVec2};

use super::land::Land;
use crate::hydrology::{Drainage, Flood};
use crate::raster::Raster;
use crate::{BlendMap, Error, Field, Fields, Grid, Heightfield, Surface};

/// Cells drained at which a stream starts to show in the weights, and at which it is full.
const STREAM_CELLS: [f32; 2] = [30.0, 10_000.0];
/// A deposit hides the rock when it is this share of a cell thick.
const COVERING_CELLS: f32 = 0.25;

/// What an [`Erosion`](crate::Erosion) found and left. Each map has a value for each sample, row
/// by row from the north, and NaN on no-data.
#[derive(Debug, Clone, PartialEq)]
pub struct ErosionMaps {
    grid: Grid,
    flow: Arc<Vec<f32>>,
    sediment: Arc<Vec<f32>>,
    scree: Arc<Vec<f32>>,
    /// Each is empty unless a step has written it.
    ice: Arc<Vec<f32>>,
    hardness: Arc<Vec<f32>>,
}

impl ErosionMaps {
    /// `ground` is that of `field`, and drains.
    pub(super) fn new(
        field: &Heightfield,
        land: &Land,
        ground: &Raster,
        sediment: Raster,
        scree: Raster,
    ) -> Self {
        let grid = field.grid();
        let mut drainage = Drainage::new(land.size, land.spacing(land.size));
        if land.size.min_element() > 2 {
            drainage.route(ground);
        }
        Self {
            grid,
            flow: in_metres(drainage.area, grid.cell_size().element_product(), field).into(),
            sediment: in_metres(sediment, land.relief, field).into(),
            scree: in_metres(scree, land.relief, field).into(),
            ice: Arc::default(),
            hardness: Arc::default(),
        }
    }

    /// The flow over `field` as it is, on through any hollows, with no sediment or scree.
    pub fn of_ground(field: &Heightfield) -> Result<Self, Error> {
        let (land, mut ground) = Land::of(field, 0, None)?;
        Flood::new(&ground, |_| false).breach(&mut ground);
        let nothing = Raster::filled(land.size, 0.0);
        Ok(Self::new(field, &land, &ground, nothing.clone(), nothing))
    }

    /// The same, with sediment on the flats and scree on the slopes where they are likely. It serves
    /// for eroded ground whose steps can no longer be run again.
    pub fn guessed_from(field: &Heightfield) -> Result<Self, Error> {
        let (mut maps, (land, ground)) = (Self::of_ground(field)?, Land::of(field, 0, None)?);
        if !land.has_room() {
            return Ok(maps);
        }
        let unit = land.unit_slope(land.size);
        let slope = ground.steepness(land.spacing(land.size)).mapped(|rise| rise / unit);
        let is_low =
            ground.blurred(3).combined(&ground, |around, own| f32::from(around >= own)).softened();
        let sediment =
            slope.clone().combined(&is_low, |slope, is_low| is_low * slope.smoothstep(0.2, 0.05));
        let under_cliffs = slope.clone().mapped(|slope| slope.smoothstep(0.7, 1.0)).blurred(2);
        let scree = slope.combined(&under_cliffs, |slope, cliffs| {
            slope.smoothstep(0.3, 0.5) * slope.smoothstep(0.9, 0.7) * cliffs.smoothstep(0.0, 0.3)
        });
        let covering = f64::from(COVERING_CELLS) * land.cell(land.size);
        maps.sediment = in_metres(sediment, covering, field).into();
        maps.scree = in_metres(scree, covering, field).into();
        Ok(maps)
    }

    /// Those that the steps left in `fields`, on `grid`. If none mapped the flow, it is that over `ground`.
    pub fn from_fields<E: From<Error>>(
        fields: &Fields,
        grid: Grid,
        ground: impl FnOnce() -> Result<Heightfield, E>,
    ) -> Result<Self, E> {
        let read =
            |field| fields.get(field).filter(|own| own.len() == grid.sample_count()).cloned();
        let flow = match read(Field::FLOW) {
            Some(flow) => flow,
            None => Self::of_ground(&ground()?)?.flow,
        };
        let nothing = || Arc::new(flow.iter().map(|area| 0.0 * area).collect());
        Ok(Self {
            sediment: read(Field::SEDIMENT).unwrap_or_else(nothing),
            scree: read(Field::SCREE).unwrap_or_else(nothing),
            ice: read(Field::ICE).unwrap_or_default(),
            hardness: read(Field::HARDNESS).unwrap_or_default(),
            grid,
            flow,
        })
    }

    /// Makes its flow, sediment and scree those of `fields`.
    pub fn write_to(self, fields: &mut Fields) {
        fields.insert(Field::FLOW, self.flow);
        fields.insert(Field::SEDIMENT, self.sediment);
        fields.insert(Field::SCREE, self.scree);
    }

    /// Where the samples stand.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Square metres of the eroded ground that drain through each sample.
    pub fn flow(&self) -> &[f32] {
        &self.flow
    }

    /// Metres of sediment that rivers laid on flood plains and fans.
    pub fn sediment(&self) -> &[f32] {
        &self.sediment
    }

    /// Metres of rubble below cliffs.
    pub fn scree(&self) -> &[f32] {
        &self.scree
    }

    /// Metres of ice that a [`Glacier`](crate::Glacier) had. Without one it is empty.
    pub fn ice(&self) -> &[f32] {
        &self.ice
    }

    /// From 0 to 1, for the bed of [`Strata`](crate::Strata) at the surface. Without any it is empty.
    pub fn hardness(&self) -> &[f32] {
        &self.hardness
    }

    /// A layer's weights for ice, full where it is a quarter of a cell thick.
    pub fn ice_weights(&self) -> Result<BlendMap, Error> {
        self.cover_weights(&self.ice)
    }

    /// A layer's weights for hard beds.
    pub fn hardness_weights(&self) -> Result<BlendMap, Error> {
        self.weights(&self.hardness, |hardness| hardness)
    }

    /// A layer's weights for streams: none under 30 cells drained, rising with the logarithm to
    /// full at 10,000.
    pub fn flow_weights(&self) -> Result<BlendMap, Error> {
        let cell = self.grid.cell_size().element_product() as f32;
        let [least, full] = STREAM_CELLS.map(|cells| cells * cell);
        let span = (full / least).ln();
        self.weights(&self.flow, |area| if area > least { (area / least).ln() / span } else { 0.0 })
    }

    /// A layer's weights for river sediment, full where it is a quarter of a cell thick.
    pub fn sediment_weights(&self) -> Result<BlendMap, Error> {
        self.cover_weights(&self.sediment)
    }

    /// A layer's weights for scree, full where it is a quarter of a cell thick.
    pub fn scree_weights(&self) -> Result<BlendMap, Error> {
        self.cover_weights(&self.scree)
    }

    fn cover_weights(&self, thickness: &[f32]) -> Result<BlendMap, Error> {
        let covering = COVERING_CELLS * self.grid.cell_size().element_product().sqrt() as f32;
        self.weights(thickness, |metres| metres / covering)
    }

    fn weights(&self, values: &[f32], share: impl Fn(f32) -> f32) -> Result<BlendMap, Error> {
        let mut weights =
            Vec::from_iter(values.iter().map(|&value| (share(value) * 255.0 + 0.5) as u8));
        weights.resize(self.grid.sample_count(), 0);
        BlendMap::new(UVec2::new(self.grid.columns(), self.grid.rows()), weights)
    }
}

/// `values` times `scale`, with NaN where `field` has no data.
pub(super) fn in_metres(mut values: Raster, scale: f64, field: &Heightfield) -> Vec<f32> {
    for (value, height) in values.values.iter_mut().zip(field.heights()) {
        *value = if height.is_nan() { f32::NAN } else { (f64::from(*value) * scale) as f32 };
    }
    values.values
}
