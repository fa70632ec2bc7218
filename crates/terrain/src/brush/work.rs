//! What brushes have done, kept apart from the ground so that steps can change beneath it.

use std::collections::BTreeMap;

use bytemuck::Pod;
use glam::Vec3;

use super::{BrushFrame, Dab, Sculpt, Sculpture};
use crate::error::{Error, require};
use crate::{Block, Cover, CoverMap, Grid, Map, Patch, Sheet, Surface, Survey, Terrain, Window};

/// All the brush work on one terrain. It is cheap to clone.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Brushwork {
    /// By the name of the step that lays each on the ground.
    pub sculpts: BTreeMap<String, Sculpture>,
    /// Weights from 0 to 255, by the name of the step whose mask they are painted for.
    pub masks: BTreeMap<String, Sheet<u8>>,
    /// The ground that it was made for, if that is known.
    pub frame: Option<BrushFrame>,
    /// Layers and colour.
    pub paint: Paint,
}

/// Layers and colour painted over a terrain's own.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Paint {
    /// By [`CoverLayer::name`](crate::CoverLayer), from 0 to 255. The rules keep what these leave.
    pub layers: BTreeMap<String, Sheet<u8>>,
    /// sRGB, and an alpha that is not premultiplied.
    pub color: Sheet<[u8; 4]>,
    /// By the name of a scattered model. Red is the share of it that the brush asks for, and alpha
    /// how far that takes the place of the rules.
    pub plants: BTreeMap<String, Sheet<[u8; 4]>>,
}

impl Brushwork {
    /// Adds what `dabs` do to `ground` to the sculpt called `name`. `ground` has that sculpt as its
    /// last step, so the brush works on what is seen. It waits for any tile that is paged out.
    pub fn sculpt(
        &mut self,
        name: &str,
        ground: &Terrain,
        dabs: &[Dab],
        tool: Sculpt,
    ) -> Result<(), Error> {
        let heights = |window| Ok(Survey::new(ground).heights(window).texels);
        self.sculpts.entry(name.to_owned()).or_default().add(ground.grid(), dabs, tool, heights)
    }

    /// Paints the mask of the step called `name` on, or else off.
    pub fn paint_mask(
        &mut self,
        grid: Grid,
        dabs: &[Dab],
        name: &str,
        adds: bool,
    ) -> Result<(), Error> {
        let sheet = self.masks.entry(name.to_owned()).or_default();
        dab_on(sheet, grid, dabs, |dab, patch| dab.paint_weight(u8::MAX * u8::from(adds), patch))
    }

    /// [`Sheet::page_to`] for each of its sheets.
    pub fn page_to(&mut self, swap: &crate::Swap) {
        for sculpture in self.sculpts.values_mut() {
            sculpture.rise.page_to(swap);
            sculpture.hold.page_to(swap);
        }
        for weights in self.masks.values_mut().chain(self.paint.layers.values_mut()) {
            weights.page_to(swap);
        }
        for colors in self.paint.plants.values_mut().chain([&mut self.paint.color]) {
            colors.page_to(swap);
        }
    }

    /// Whether no brush has done anything.
    pub fn is_empty(&self) -> bool {
        self.sculpts.is_empty() && self.masks.is_empty() && self.paint == Paint::default()
    }

    /// About how many bytes would be freed if this were dropped and `other` kept.
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        fn of<T: Pod>(
            own: &BTreeMap<String, Sheet<T>>,
            other: &BTreeMap<String, Sheet<T>>,
        ) -> usize {
            let bytes = |(name, sheet): (&String, &Sheet<T>)| {
                sheet.bytes_beyond(other.get(name).unwrap_or(&Sheet::default()))
            };
            own.iter().map(bytes).sum()
        }
        let sculpted = |(name, own): (&String, &Sculpture)| {
            let theirs = other.sculpts.get(name).cloned().unwrap_or_default();
            own.rise.bytes_beyond(&theirs.rise) + own.hold.bytes_beyond(&theirs.hold)
        };
        self.sculpts.iter().map(sculpted).sum::<usize>()
            + of(&self.masks, &other.masks)
            + of(&self.paint.layers, &other.paint.layers)
            + of(&self.paint.plants, &other.paint.plants)
            + self.paint.color.bytes_beyond(&other.paint.color)
    }
}

impl Paint {
    /// Paints the layer called `name` over all others; `None` rubs them all out, back to the rules.
    pub fn paint_layer(
        &mut self,
        grid: Grid,
        dabs: &[Dab],
        name: Option<&str>,
    ) -> Result<(), Error> {
        if let Some(name) = name {
            self.layers.entry(name.to_owned()).or_default();
        }
        self.layers.iter_mut().try_for_each(|(own, sheet)| {
            let weight = if name == Some(own) { u8::MAX } else { 0 };
            dab_on(sheet, grid, dabs, |dab, patch| dab.paint_weight(weight, patch))
        })
    }

    /// Paints sRGB `color`. An alpha of 0 rubs out.
    pub fn paint_color(&mut self, grid: Grid, dabs: &[Dab], color: [u8; 4]) -> Result<(), Error> {
        dab_on(&mut self.color, grid, dabs, |dab, patch| dab.paint_color(color, patch))
    }

    /// Plants the model called `name` at its full density, or else clears it.
    pub fn paint_plants(
        &mut self,
        grid: Grid,
        dabs: &[Dab],
        name: &str,
        adds: bool,
    ) -> Result<(), Error> {
        let sheet = self.plants.entry(name.to_owned()).or_default();
        let color = [u8::MAX * u8::from(adds), 0, 0, u8::MAX];
        dab_on(sheet, grid, dabs, |dab, patch| dab.paint_color(color, patch))
    }

    /// A window round all the samples in which the two differ.
    pub fn changes_from(&self, other: &Self) -> Option<Window> {
        fn of<T: Pod>(sides: [&BTreeMap<String, Sheet<T>>; 2]) -> impl Iterator<Item = Block> {
            sides.into_iter().flat_map(BTreeMap::keys).flat_map(move |name| {
                let [own, other] = sides.map(|it| it.get(name).cloned().unwrap_or_default());
                own.changes_from(&other)
            })
        }
        let blocks = of([&self.layers, &other.layers])
            .chain(of([&self.plants, &other.plants]))
            .chain(self.color.changes_from(&other.color));
        blocks.map(|block| block.window()).reduce(Window::union)
    }

    /// [`Survey::cover`], with the painted layers laid over it.
    pub fn over(
        &self,
        cover: &Cover,
        survey: &mut Survey<'_>,
        window: Window,
        skylight: Option<&Map<u8>>,
    ) -> CoverMap {
        let mut map = survey.cover(window, cover, skylight);
        self.lay_over(cover, &mut map);
        map
    }

    /// Takes from `weights` the share of the ground on which any of `cover`'s layers is painted.
    pub fn hide(&self, cover: &Cover, weights: &mut Map<u8>) {
        let window = weights.window;
        let sheets = cover.layers.iter().filter_map(|layer| self.layers.get(&layer.name));
        let painted = Vec::from_iter(
            sheets.filter(|sheet| sheet.reaches(window)).map(|sheet| sheet.read(window)),
        );
        for (at, weight) in weights.texels.iter_mut().enumerate().filter(|_| !painted.is_empty()) {
            let total: u32 = painted.iter().map(|own| u32::from(own[at])).sum();
            *weight = (u32::from(*weight) * 255_u32.saturating_sub(total) / 255) as u8;
        }
    }

    fn lay_over(&self, cover: &Cover, map: &mut CoverMap) {
        let window = map.albedo.window;
        let painted = Vec::from_iter(cover.layers.iter().map(|layer| {
            let sheet = self.layers.get(&layer.name).filter(|sheet| sheet.reaches(window));
            sheet.map(|sheet| sheet.read(window))
        }));
        if painted.iter().all(Option::is_none) {
            return;
        }
        for (at, albedo) in map.albedo.texels.iter_mut().enumerate() {
            let total: f32 = painted.iter().flatten().map(|it| f32::from(it[at])).sum();
            if total == 0.0 {
                continue;
            }
            // Rounding can take the sum a little past the whole.
            let (kept, whole) = ((1.0 - total / 255.0).max(0.0), total.max(255.0));
            let mut added = Vec3::ZERO;
            for ((weights, own), layer) in map.weights.iter_mut().zip(&painted).zip(&cover.layers) {
                let share = own.as_ref().map_or(0.0, |own| f32::from(own[at]) / whole);
                let weight = &mut weights.texels[at];
                *weight = (f32::from(*weight) * kept + 255.0 * share + 0.5) as u8;
                added += layer.color * share;
            }
            *albedo = *albedo * kept + added;
        }
    }
}

pub(super) fn dab_on<T: Pod>(
    sheet: &mut Sheet<T>,
    grid: Grid,
    dabs: &[Dab],
    touch: impl Fn(&Dab, &mut Patch<T>),
) -> Result<(), Error> {
    let Some(window) = bounded(dabs.iter().filter_map(|dab| dab.writes(&grid)))? else {
        return Ok(());
    };
    let mut values = sheet.read(window);
    let mut patch = Patch::new(grid, window, &mut values)?;
    dabs.iter().for_each(|dab| touch(dab, &mut patch));
    sheet.write(window, &values)
}

/// Their union, which is held several times over while a brush works.
pub(super) fn bounded(windows: impl Iterator<Item = Window>) -> Result<Option<Window>, Error> {
    let union = windows.reduce(Window::union);
    let fits = union.is_none_or(|window| window.area() <= 4097 * 4097);
    require(fits, "dabs", "within 4097 × 4097 samples at a time").map(|()| union)
}
