//! The keys of a mask, whether a layer has them as its own or a scatter or a step in a table.

use std::path::Path;
use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use tarnfall_landscape::Layers;
use tarnfall_terrain::{Area, Band, BlendMap, ErosionMaps, Mask, Outline};

use super::Builder;
use super::keys::{BandKeys, ErosionMapKey, InputKeys, LayerKeys};
use crate::error::{Problem, Result};
use crate::origin::Origin;
use crate::place::{Chart, Place};
use crate::schema::macros::apply_keys;
use crate::schema::values::{Amount, Share};
use crate::site::Site;

/// Of a shape that is typed into a scene file.
const MOST_CORNERS: usize = 10_000;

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
    pub points: Vec<Place>,
    pub fade: Option<Amount>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LineKeys {
    pub points: Vec<Place>,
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
        match &self.layer {
            _ if self.painted.is_some() => {
                Err(builder
                    .refusal("painted", "only a step's mask is painted; use the Plant brush"))
            }
            Some(_) if names.is_empty() => {
                Err(builder.refusal("layer", "this material has no layers"))
            }
            Some(name) if !names.contains(&&**name) => {
                Err(builder.refusal("layer", &format!("expected one of {}", names.join(", "))))
            }
            _ => builder.mask(self),
        }
    }
}

/// Where the places in keys lie; before the ground is read, those in degrees are not known.
#[derive(Clone, Copy)]
pub(crate) struct Places<'a> {
    pub chart: Option<&'a Chart>,
    /// The key of the table that holds them.
    pub table: &'a str,
}

impl Places<'_> {
    /// X and Z in metres.
    pub fn locate(self, key: &str, place: Place) -> Result<DVec2> {
        match (self.chart, place) {
            (Some(chart), _) => chart.locate(place).map_err(|why| self.refusal(key, why)),
            (None, Place::Metres(at)) => Ok(at.into()),
            (None, Place::Degrees(_)) => Ok(DVec2::ZERO),
        }
    }

    pub fn locate_all(self, key: &str, places: &[Place]) -> Result<Vec<DVec2>> {
        places.iter().map(|&place| self.locate(key, place)).collect()
    }

    pub fn refusal(self, key: &str, problem: &str) -> Problem {
        Problem::key(&format!("{}.{key}", self.table), problem)
    }
}

impl MaskKeys {
    /// All but its weights. `altitude_fade` is the metres that the key has by default.
    pub(crate) fn rules(&self, places: Places<'_>, altitude_fade: f32) -> Result<Mask> {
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

        let mut add = |outline, fade: Option<Amount>| {
            mask.areas.push(Area::new(outline, fade.map_or(0.0, f64::from)));
        };
        let corners = |key: &str, least: usize, points: &[Place]| match (least..=MOST_CORNERS)
            .contains(&points.len())
        {
            true => places.locate_all(key, points),
            false => Err(places.refusal(key, &format!("expected from {least} to 10,000 points"))),
        };
        if let Some(CircleKeys { center, radius, fade }) = self.circle {
            add(
                Outline::Circle {
                    centre: places.locate("circle.center", center)?,
                    radius: radius.0,
                },
                fade,
            );
        }
        if let Some(PolygonKeys { points, fade }) = &self.polygon {
            add(Outline::Polygon(corners("polygon.points", 3, points)?), *fade);
        }
        if let Some(LineKeys { points, width, fade }) = &self.line {
            add(
                Outline::Line { points: corners("line.points", 2, points)?, width: width.0 },
                *fade,
            );
        }
        Ok(mask)
    }

    /// The weights of its `blend` image, which is read once.
    pub(crate) fn blend_map(
        &self,
        origin: &Origin,
        places: Places<'_>,
    ) -> Result<Option<Arc<BlendMap>>> {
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
        origin.remembered(&format!("blend {channel}"), file, (), read).map(Some)
    }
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
        let (site, bounds) = (self.site, self.site.terrain.bounds());
        let chart = site.chart();
        let places = Places { chart: Some(&chart), table: &self.table };
        let mut mask = keys.rules(places, 0.02 * (bounds.max.y - bounds.min.y) as f32)?;
        mask.blend_map = match keys.erosion {
            Some(kind) => Some(Arc::new(kind.weights(&*(site.erosion_maps)()?)?)),
            None => keys.blend_map(site.origin, places)?,
        };
        Ok(mask)
    }
}
