//! The keys of a mask, whether a layer has them as its own or a scatter or a step in a table.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tarnfall_landscape::Layers;
use tarnfall_terrain::{Area, Band, BlendMap, ErosionMaps, Mask};

use super::Builder;
use super::keys::{BandKeys, ErosionMapKey, InputKeys, LayerKeys};
use crate::error::Result;
use crate::place::Place;
use crate::schema::macros::apply_keys;
use crate::schema::values::{Amount, Share};
use crate::shapes::{Places, VectorFileKeys};
use crate::site::Site;

/// Of a shape that is typed into a scene file.
const MOST_CORNERS: usize = 10_000;
/// Of the masks in one `any`, with those nested in them.
const MOST_PARTS: usize = 64;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MaskKeys {
    pub blend: Option<InputKeys>,
    pub erosion: Option<ErosionMapKey>,
    pub opacity: Option<Share>,
    pub altitude: Option<BandKeys>,
    pub slope: Option<BandKeys>,
    pub curvature: Option<BandKeys>,
    pub shelter: Option<BandKeys>,
    pub ragged: Option<Amount>,
    pub patchy: Option<Share>,
    pub circle: Option<CircleKeys>,
    pub polygon: Option<PolygonKeys>,
    pub line: Option<LineKeys>,
    pub layer: Option<String>,
    pub painted: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub any: Vec<MaskKeys>,
    pub invert: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CircleKeys {
    pub center: Place,
    pub radius: Amount,
    pub fade: Option<Amount>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PolygonKeys {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<Place>,
    pub file: Option<VectorFileKeys>,
    pub fade: Option<Amount>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LineKeys {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<Place>,
    pub file: Option<VectorFileKeys>,
    pub width: Amount,
    pub fade: Option<Amount>,
}

impl LayerKeys {
    pub(crate) fn mask(&self) -> MaskKeys {
        let Self { erosion, opacity, altitude, slope, curvature, shelter, ragged, patchy, .. } =
            *self;
        let Self { circle, invert, .. } = *self;
        let (blend, polygon, layer) = (self.blend.clone(), self.polygon.clone(), None);
        MaskKeys {
            blend,
            erosion,
            opacity,
            altitude,
            slope,
            curvature,
            shelter,
            ragged,
            patchy,
            circle,
            polygon,
            line: self.line.clone(),
            layer,
            painted: None,
            any: self.any.clone(),
            invert,
        }
    }
}

impl MaskKeys {
    /// The mask at the key `table`, which may read one of `layers`.
    pub(crate) fn over(
        &self,
        layers: Option<&Layers>,
        site: &Site<'_>,
        table: &str,
    ) -> Result<Mask> {
        let mut builder = Builder { site, table: table.into(), pictures: Default::default() };
        let names =
            Vec::from_iter(layers.iter().flat_map(|it| &it.layers).map(|it| &*it.cover.name));
        for part in self.parts() {
            if part.painted.is_some() {
                let problem = "only a step's mask is painted; use the Plant brush";
                return Err(builder.refusal("painted", problem));
            }
            match &part.layer {
                Some(_) if names.is_empty() => {
                    return Err(builder.refusal("layer", "this material has no layers"));
                }
                Some(name) if !names.contains(&&**name) => {
                    let problem = format!("expected one of {}", names.join(", "));
                    return Err(builder.refusal("layer", &problem));
                }
                _ => {}
            }
        }
        builder.mask(self)
    }

    /// Itself, and all that are nested in its `any`.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.any.iter().flat_map(Self::parts)).collect()
    }

    /// `altitude_fade` is the metres that the key has by default. `erosion` gives the weights of that key,
    /// or none if they are left to the caller.
    pub(crate) fn mask(
        &self,
        places: Places<'_>,
        altitude_fade: f32,
        erosion: &dyn Fn(ErosionMapKey) -> Result<Option<BlendMap>>,
    ) -> Result<Mask> {
        if self.parts().len() > MOST_PARTS + 1 {
            return Err(places.refusal("any", "expected at most 64 masks"));
        }
        let mut mask = Mask::default();
        apply_keys!(self => mask; opacity, ragged, patchy, invert);
        mask.layer.clone_from(&self.layer);
        if self.blend.is_some() && self.erosion.is_some() {
            return Err(places.refusal("erosion", "give `blend` or `erosion`, not both"));
        }
        let band = |key: &str, keys: Option<BandKeys>, usual_fade: f32| {
            let Some(BandKeys { above, below, fade }) = keys else { return Ok(Band::ALL) };
            let (from, to) = (
                above.map_or(f32::NEG_INFINITY, f32::from),
                below.map_or(f32::INFINITY, f32::from),
            );
            let band = Band { from, to, fade: fade.map_or(usual_fade, f32::from) };
            (from <= to)
                .then_some(band)
                .ok_or_else(|| places.refusal(key, "expected `above` to be less than `below`"))
        };
        mask.altitude = band("altitude", self.altitude, altitude_fade)?;
        mask.slope = band("slope", self.slope, 6.0)?;
        mask.curvature = band("curvature", self.curvature, 3.0)?;
        mask.shelter = band("shelter", self.shelter, 0.05)?;

        mask.areas = self.areas(places)?;
        mask.blend_map = match self.erosion {
            Some(kind) => erosion(kind)?.map(Arc::new),
            None => self.blend_map(places)?,
        };
        for (index, part) in self.any.iter().enumerate() {
            let table = &format!("{}.any.{index}", places.table);
            mask.any.push(part.mask(Places { table, ..places }, altitude_fade, erosion)?);
        }
        Ok(mask)
    }

    fn areas(&self, places: Places<'_>) -> Result<Vec<Area>> {
        let metres = |fade: Option<Amount>| fade.map_or(0.0, f64::from);
        let mut areas = Vec::new();
        if let Some(CircleKeys { center, radius, fade }) = self.circle {
            let centre = places.locate("circle.center", center)?;
            areas.push(Area::circle(centre, radius.0).with_fade(metres(fade)));
        }
        if let Some(PolygonKeys { points, file, fade }) = &self.polygon {
            let places = Places { table: &format!("{}.polygon", places.table), ..places };
            require_corners(places, 3, points, file.as_ref())?;
            let polygons = places.polygons(points, file.as_ref())?;
            areas.push(Area::polygons(&polygons).with_fade(metres(*fade)));
        }
        if let Some(LineKeys { points, file, width, fade }) = &self.line {
            let places = Places { table: &format!("{}.line", places.table), ..places };
            require_corners(places, 2, points, file.as_ref())?;
            let lines = places.lines(points, file.as_ref())?;
            areas.push(Area::strips(&lines, width.0).with_fade(metres(*fade)));
        }
        Ok(areas)
    }

    /// The weights of its `blend` image, which is read once.
    fn blend_map(&self, places: Places<'_>) -> Result<Option<Arc<BlendMap>>> {
        let Some(keys) = &self.blend else { return Ok(None) };
        let (file, letter) = match keys {
            InputKeys::File(file) => (file, "r"),
            InputKeys::Channels { file, channels } => (file, channels.as_deref().unwrap_or("r")),
        };
        let channel = ["r", "g", "b", "a"].iter().position(|it| it.eq_ignore_ascii_case(letter));
        let problem =
            || format!("expected channels like \"r\", from r, g, b and a; found \"{letter}\"");
        let channel = channel.ok_or_else(|| places.refusal("blend", &problem()))?;
        let read = |path: &Path| {
            let picture = tarnfall_formats::read_picture(path)?;
            let weights = picture.pixels.iter().map(|pixel| pixel[channel]).collect();
            Ok(Arc::new(BlendMap::new([picture.width, picture.height].into(), weights)?))
        };
        places.origin.remembered(&format!("blend {channel}"), file, (), read).map(Some)
    }
}

fn require_corners(
    places: Places<'_>,
    least: usize,
    points: &[Place],
    file: Option<&VectorFileKeys>,
) -> Result<()> {
    if file.is_none() && !(least..=MOST_CORNERS).contains(&points.len()) {
        let problem = format!("expected from {least} to 10,000 points, or a `file`");
        return Err(places.refusal("points", &problem));
    }
    Ok(())
}

impl ErosionMapKey {
    pub(crate) fn weights(self, maps: &ErosionMaps) -> Result<BlendMap, tarnfall_terrain::Error> {
        match self {
            Self::Flow => maps.flow_weights(),
            Self::Sediment => maps.sediment_weights(),
            Self::Scree => maps.scree_weights(),
        }
    }
}

impl Builder<'_> {
    pub(super) fn mask(&mut self, keys: &MaskKeys) -> Result<Mask> {
        let site = self.site;
        let bounds = site.terrain.bounds();
        let chart = site.chart();
        let places = Places { chart: Some(&chart), origin: site.origin, table: &self.table };
        let erosion = |kind: ErosionMapKey| Ok(Some(kind.weights(&*(site.erosion_maps)()?)?));
        keys.mask(places, 0.02 * (bounds.max.y - bounds.min.y) as f32, &erosion)
    }
}
