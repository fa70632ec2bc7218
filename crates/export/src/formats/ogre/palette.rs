//! A material's layers, thinned to as many as another engine can draw.

use tarnfall_landscape::{Landscape, Layer, Layers};
use tarnfall_terrain::{CoverMap, Surface, Survey, Window};

use tarnfall_scene::Reporter;

pub struct Palette<'a> {
    layers: &'a Layers,
    landscape: &'a Landscape,
    /// Places among `layers`, in order.
    kept: Vec<usize>,
}

impl<'a> Palette<'a> {
    /// Keeps the `most` layers that cover most of the ground.
    pub fn new(
        layers: &'a Layers,
        landscape: &'a Landscape,
        most: usize,
        reporter: &dyn Reporter,
    ) -> Self {
        let mut palette = Self { layers, landscape, kept: (0..layers.layers.len()).collect() };
        if palette.kept.len() > most {
            let terrain = &landscape.terrain;
            let whole = Window::whole(&terrain.grid(), terrain.root_tile().level as i32);
            let weights = palette.cover(whole).weights;
            let area = |at: &usize| {
                weights[*at].texels().iter().map(|&texel| i64::from(texel)).sum::<i64>()
            };
            palette.kept.sort_by_cached_key(|at| -area(at));
            let left_out = Vec::from_iter(
                palette.kept.drain(most..).map(|at| layers.layers[at].cover.name.as_str()),
            );
            let left_out = left_out.join(", ");
            reporter.note(&format!(
                "only {most} layers fit, so these take the nearest colour: {left_out}"
            ));
            palette.kept.sort();
        }
        palette
    }

    pub fn kept_layers(&self) -> impl Iterator<Item = &'a Layer> {
        self.kept.iter().map(|&at| &self.layers.layers[at])
    }

    /// For each kept layer, how much of it is painted over those before it at each texel.
    pub fn shares(&self, window: Window) -> Vec<Vec<u8>> {
        let texels = window.size.element_product() as usize;
        let mut weights = vec![vec![0.0_f32; texels]; self.kept.len()];
        for (index, map) in self.cover(window).weights.iter().enumerate() {
            let sums = &mut weights[self.stand_in(index)];
            sums.iter_mut().zip(map.texels()).for_each(|(sum, &weight)| *sum += f32::from(weight));
        }
        let mut so_far = vec![0.0; texels];
        let over = |weights: Vec<f32>| {
            let share = |(sum, weight): (&mut f32, f32)| {
                *sum += weight;
                (255.0 * weight / *sum + 0.5) as u8
            };
            so_far.iter_mut().zip(weights).map(share).collect()
        };
        weights.into_iter().map(over).collect()
    }

    /// The place among the kept layers of the one that shows for the layer at `index`.
    fn stand_in(&self, index: usize) -> usize {
        let color = |at: usize| self.layers.layers[at].cover.color;
        let unlikeness = |place: &usize| {
            (self.kept[*place] != index, color(self.kept[*place]).distance(color(index)).to_bits())
        };
        (0..self.kept.len()).min_by_key(unlikeness).unwrap_or_default()
    }

    fn cover(&self, window: Window) -> CoverMap {
        let Landscape { terrain, paint, .. } = self.landscape;
        paint.over(&self.layers.cover(), &mut Survey::new(terrain), window, None)
    }
}
