use std::sync::Arc;

use glam::UVec2;

use super::raster::Raster;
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
}

impl ErosionMaps {
    pub(super) fn new(
        field: &Heightfield,
        relief: f64,
        cells_drained: Raster,
        sediment: Raster,
        scree: Raster,
    ) -> Self {
        let scaled = |mut raster: Raster, scale: f64| {
            for (value, height) in raster.values.iter_mut().zip(field.heights()) {
                *value =
                    if height.is_nan() { f32::NAN } else { (f64::from(*value) * scale) as f32 };
            }
            Arc::new(raster.values)
        };
        let grid = field.grid();
        let flow = scaled(cells_drained, grid.cell_size().element_product());
        Self { grid, flow, sediment: scaled(sediment, relief), scree: scaled(scree, relief) }
    }

    /// Those that the last erosion left in `fields`, on `grid`.
    pub fn from_fields(fields: &Fields, grid: Grid) -> Option<Self> {
        let read =
            |field| fields.get(field).filter(|own| own.len() == grid.sample_count()).cloned();
        Some(Self {
            grid,
            flow: read(Field::FLOW)?,
            sediment: read(Field::SEDIMENT)?,
            scree: read(Field::SCREE)?,
        })
    }

    pub(super) fn write_to(self, fields: &mut Fields) {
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
        let weights = values.iter().map(|&value| (share(value) * 255.0 + 0.5) as u8);
        BlendMap::new(UVec2::new(self.grid.columns(), self.grid.rows()), weights.collect())
    }
}
