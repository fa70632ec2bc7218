//! What lies on top of any material: crops, painted colour, roads, and the beds and banks of rivers and
//! lakes.

use glam::{DVec2, FloatExt, IVec2, Vec3, Vec4};
use tarnfall_terrain::{Map, RiverCourse, Surface, Survey, Window, noise_at};

use crate::{Landscape, srgb};

/// Linear RGB.
const WET_GRAVEL: Vec3 = Vec3::new(0.085, 0.076, 0.058);
const DRY_GRAVEL: Vec3 = Vec3::new(0.2, 0.185, 0.155);
const WASH_SAND: Vec3 = Vec3::new(0.42, 0.35, 0.25);
const SILT: Vec3 = Vec3::new(0.085, 0.08, 0.05);
const HIGHLIGHT: Vec3 = Vec3::new(0.9, 0.16, 0.02);
/// How far it hides the material where the ground is wettest.
const WET_COVER: f32 = 0.8;
/// Metres under the snow line over which a crop fades.
const SNOW_FADE: f32 = 40.0;
/// The share of their leaves' albedo that crowns keep, since they shade one another.
const CROWN_SHADE: f32 = 0.7;

impl Landscape {
    /// The linear albedo that is drawn at each texel of `window`, row by row from the north: the
    /// material's from afar, under any paint, wet banks and canopy. It waits for paged-out tiles.
    pub fn composite(&self, window: Window) -> Vec<Vec3> {
        let mut albedo = self.ground_color(window);
        let canopy = if self.has_canopy() { self.canopy(window) } else { Vec::new() };
        for (albedo, crowns) in albedo.iter_mut().zip(canopy) {
            *albedo = albedo.lerp(CROWN_SHADE * crowns.truncate(), crowns.w);
        }
        albedo
    }

    /// The same without the canopy.
    pub fn ground_color(&self, window: Window) -> Vec<Vec3> {
        let mut albedo = self.material.kind().albedo(self, window);
        let stains = self.stains(window, &self.paving(window, 0.0)).unwrap_or_default();
        for (albedo, stain) in albedo.iter_mut().zip(stains) {
            *albedo = *albedo * (1.0 - stain.w) + stain.truncate();
        }
        albedo
    }

    /// Whether painted colour, a crop or a bank lies anywhere on its material.
    pub fn has_stains(&self) -> bool {
        let is_bare = self.rivers.is_empty() && self.lakes.is_empty() && self.farmland.is_none();
        !self.paint.color.is_empty() || !is_bare || self.highlight.is_some()
    }

    /// Without the roads, which a renderer draws more sharply than a map could hold them.
    pub(super) fn stain_bytes(&self, window: Window) -> Option<Vec<[u8; 4]>> {
        Some(self.stains(window, &[])?.into_iter().map(bytes).collect())
    }

    /// From 0 to 255: how far each texel is a river's bed or bank. `None` if no river comes near `window`.
    pub fn wetness(&self, window: Window) -> Option<Map<u8>> {
        self.beds(window, |_| true)
    }

    /// The same for those rivers that are `meant`.
    fn beds(&self, window: Window, is_meant: fn(&RiverCourse) -> bool) -> Option<Map<u8>> {
        let is_near =
            |it: &&RiverCourse| is_meant(it) && it.window().is_some_and(|it| it.overlaps(&window));
        let mut near = self.rivers.iter().map(|river| &**river).filter(is_near).peekable();
        near.peek()?;
        RiverCourse::wettest(near, window).ok()
    }

    pub(super) fn canopy_bytes(&self, window: Window) -> Vec<[u8; 4]> {
        self.canopy(window).into_iter().map(bytes).collect()
    }

    /// For each road that comes near `window`, its colour and the share of each texel that lies
    /// within `verge` metres of it.
    pub fn paving(&self, window: Window, verge: f64) -> Vec<(Vec3, Map<u8>)> {
        let near =
            self.roads.iter().filter(|it| it.window().is_some_and(|it| it.overlaps(&window)));
        near.filter_map(|it| Some((it.road().color, it.cover(window, verge).ok()?))).collect()
    }

    /// Premultiplied; `None` if the window is clear.
    fn stains(&self, window: Window, roads: &[(Vec3, Map<u8>)]) -> Option<Vec<Vec4>> {
        let (grid, wet) = (self.terrain.grid(), self.beds(window, |river| !river.is_dry()));
        let dry = self.beds(window, RiverCourse::is_dry);
        let farmland = self.farmland.as_ref().filter(|own| own.window().overlaps(&window));
        let lakes =
            Vec::from_iter(self.lakes.iter().filter(|lake| lake.window(&grid).overlaps(&window)));
        let highlight =
            self.highlight.as_deref().filter(|highlight| highlight.window().overlaps(&window));
        let is_bare = wet.is_none()
            && dry.is_none()
            && roads.is_empty()
            && lakes.is_empty()
            && highlight.is_none();
        if is_bare && farmland.is_none() && !self.paint.color.reaches(window) {
            return None;
        }
        let heights = ((!lakes.is_empty() || farmland.is_some()) && window.level >= 0)
            .then(|| Survey::new(&self.terrain).heights(window));
        let share = |map: &Map<u8>, at: usize| f32::from(map.texels()[at]) / 255.0;
        let texel = |(at, color): (usize, [u8; 4])| {
            let texel = window.origin
                + IVec2::new(at as i32 % window.size.x as i32, at as i32 / window.size.x as i32);
            let sample = texel.as_dvec2() * window.stride();
            let position = grid.position_of(sample);
            let mut stain = srgb::decode(color).extend(1.0) * (f32::from(color[3]) / 255.0);
            let height = || {
                let known = heights.as_ref().map(|heights| heights.texels()[at].into());
                known.or_else(|| self.terrain.height_at(position)).unwrap_or(f64::NAN)
            };
            if let Some((crop, cover)) = farmland.and_then(|own| own.color_at(position)) {
                let over_snow_line =
                    height() / self.terrain.exaggeration() - self.planting.snow_line;
                let bare = cover * (over_snow_line as f32).smoothstep(0.0, -SNOW_FADE);
                stain += crop.extend(1.0) * bare.max(0.0) * (1.0 - stain.w);
            }
            for (color, map) in roads.iter().filter(|(_, map)| map.texels()[at] > 0) {
                let wear = 1.0 + 0.3 * noise_at(3, position / 9.0) as f32;
                stain = stain.lerp((color * wear).extend(1.0), 0.92 * share(map, at));
            }
            if let Some(bed) = dry.as_ref().map(|map| share(map, at)).filter(|bed| *bed > 0.0) {
                let sand = WASH_SAND.lerp(DRY_GRAVEL, 0.7 * bars(position));
                stain = stain.lerp(sand.extend(1.0), WET_COVER * bed.smoothstep(0.1, 0.8));
            }
            stain = on_river_bank(stain, wet.as_ref().map_or(0.0, |map| share(map, at)), position);
            for lake in lakes.iter().filter(|lake| lake.basin.is_near(position)) {
                let above = (height() - lake.water.level) / self.terrain.exaggeration();
                if above.is_finite() {
                    stain = stain.lerp(
                        on_lake_shore(stain, above as f32, position),
                        lake.basin.nearness(position),
                    );
                }
            }
            let weight = highlight.and_then(|highlight| {
                highlight.get((sample / highlight.window().stride()).round().as_ivec2())
            });
            stain.lerp(HIGHLIGHT.extend(1.0), 0.55 * f32::from(weight.unwrap_or(0)) / 255.0)
        };
        Some(self.paint.color.read(window).into_iter().enumerate().map(texel).collect())
    }
}

/// From 0 to 1: where the water has left bars of gravel.
fn bars(position: DVec2) -> f32 {
    ((noise_at(1, position / 23.0) + 0.5 * noise_at(2, position / 6.0)) as f32)
        .smoothstep(-0.1, 0.3)
}

fn on_river_bank(stain: Vec4, wetness: f32, position: DVec2) -> Vec4 {
    if wetness == 0.0 {
        return stain;
    }
    let bar = bars(position) * wetness.smoothstep(0.2, 0.6);
    let dryness = bar * wetness.smoothstep(1.02, 0.8);
    stain.lerp(
        WET_GRAVEL.lerp(DRY_GRAVEL, dryness).extend(1.0),
        (WET_COVER * wetness).max(0.85 * bar),
    )
}

/// `above` is in metres over the water.
fn on_lake_shore(stain: Vec4, above: f32, position: DVec2) -> Vec4 {
    let beach = 0.35 + 0.9 * bars(position);
    let color = SILT.lerp(DRY_GRAVEL, above.smoothstep(-1.2, 0.3))
        * 1.0.lerp(0.6, above.abs().smoothstep(0.35, 0.0));
    stain.lerp(color.extend(1.0), 0.88 * above.smoothstep(beach, 0.3 * beach))
}

fn bytes(color: Vec4) -> [u8; 4] {
    let [red, green, blue, _] = srgb::encode(color.truncate());
    [red, green, blue, (255.0 * color.w + 0.5) as u8]
}
