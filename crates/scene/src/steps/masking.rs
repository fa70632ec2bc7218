//! Puts a step under its mask.

use std::fmt;
use std::sync::Arc;

use tarnfall_terrain::{
    BlendMap, ErosionMaps, Error, Fields, Masked, Paint, SharedStep, Step, Surface, Survey,
    Terrain, Weighting, Window,
};
use tarnfall_world::Contents;

use super::kind::Surroundings;
use crate::error::Result;
use crate::materials::{ErosionMapKey, MaskKeys, MaterialKeys};
use crate::origin::Origin;
use crate::report::Silent;
use crate::shapes::Places;
use crate::site::Site;

/// The metres of `fade` that `altitude` has in a step's mask.
///
/// A layer's follows from the relief, which is not known before the steps have run.
const ALTITUDE_FADE: f32 = 5.0;

pub(super) fn masked(
    steps: Vec<SharedStep>,
    keys: &MaskKeys,
    around: &Surroundings<'_>,
) -> Result<Vec<SharedStep>> {
    let table = format!("{}.mask", around.places.table);
    let places = Places { table: &table, ..around.places };
    let is_weighted =
        |part: &&MaskKeys| part.layer.is_some() || part.erosion.is_some() || part.painted.is_some();
    if keys.parts()[1..].iter().any(is_weighted) {
        let problem = "in a step's mask, `layer`, `erosion` and `painted` go outside `any`";
        return Err(places.refusal("any", problem));
    }
    let mask = keys.mask(places, ALTITUDE_FADE, &|_| Ok(None))?;
    let mut paint = None;
    let mut weighting: Option<Arc<dyn Weighting>> = None;
    if keys.painted == Some(true) {
        paint = Some(around.brushwork.masks.get(around.name).cloned().unwrap_or_default());
    }
    if keys.layer.is_some() || keys.erosion.is_some() {
        let layer = keys.layer.clone().map(|name| {
            let mut paint = Paint::default();
            paint.layers.clone_from(&around.brushwork.paint.layers);
            let material = around.material.cloned().unwrap_or_default();
            Layer {
                name,
                material,
                paint,
                water_level: around.water_level,
                is_real: around.is_real,
            }
        });
        weighting = Some(Arc::new(FromGround {
            layer,
            erosion: keys.erosion,
            origin: around.origin.clone(),
        }));
    }
    let under_mask = |step: SharedStep| {
        let mut masked = Masked::new(step, mask.clone());
        masked.paint.clone_from(&paint);
        masked.weighting.clone_from(&weighting);
        masked.shared()
    };
    Ok(steps.into_iter().map(under_mask).collect())
}

/// A layer's weight and an erosion's map, as the ground before a step has them.
struct FromGround {
    layer: Option<Layer>,
    erosion: Option<ErosionMapKey>,
    origin: Arc<Origin>,
}

#[derive(PartialEq)]
struct Layer {
    name: String,
    material: MaterialKeys,
    paint: Paint,
    water_level: Option<f64>,
    is_real: bool,
}

impl PartialEq for FromGround {
    fn eq(&self, other: &Self) -> bool {
        self.layer == other.layer && self.erosion == other.erosion
    }
}

impl fmt::Debug for FromGround {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} {:?}", self.layer.as_ref().map(|layer| &layer.name), self.erosion)
    }
}

impl Weighting for FromGround {
    fn weights(&self, ground: &Arc<Terrain>, fields: &Fields) -> Result<BlendMap, Error> {
        let size = ground.grid().cells() + 1;
        let eroded =
            self.erosion.map(|kind| kind.weights(&*erosion_maps(ground, fields)?)).transpose()?;
        let mut weights = match &self.layer {
            Some(layer) => self.weights_of(layer, ground, fields)?,
            None => vec![u8::MAX; ground.grid().sample_count()],
        };
        for (weight, &other) in weights.iter_mut().zip(eroded.iter().flat_map(BlendMap::weights)) {
            *weight = (u16::from(*weight) * u16::from(other) / 255) as u8;
        }
        BlendMap::new(size, weights)
    }
}

impl FromGround {
    fn weights_of(
        &self,
        layer: &Layer,
        ground: &Arc<Terrain>,
        fields: &Fields,
    ) -> Result<Vec<u8>, Error> {
        const BAND: u32 = 256;
        let site = Site {
            terrain: ground,
            level: ground,
            contents: &Contents::default(),
            is_real: layer.is_real,
            refinement: 1.0,
            climate: Default::default(),
            nature: Default::default(),
            has_glacier: false,
            strata: fields.strata,
            exaggeration: 1.0,
            water_level: layer.water_level,
            erosion_maps: Box::new(|| Ok(erosion_maps(ground, fields)?)),
            origin: &self.origin,
            reporter: &Silent,
        };
        let cover = layer
            .material
            .material(&site, None)
            .ok()
            .and_then(|it| Some(it.layers()?.cover()))
            .unwrap_or_default();
        let unknown = Error::Parameter {
            name: "mask.layer",
            requirement: "the name of one of the material's layers",
        };
        let place = cover.layers.iter().position(|it| it.name == layer.name).ok_or(unknown)?;
        let (whole, mut weights) = (Window::whole(&ground.grid(), 0), Vec::new());
        for north in (0..whole.size.y).step_by(BAND as usize) {
            let band = Window {
                origin: whole.origin.with_y(north as i32),
                size: whole.size.with_y(BAND.min(whole.size.y - north)),
                ..whole
            };
            weights.extend(
                layer.paint.over(&cover, &mut Survey::new(ground), band, None).weights[place]
                    .texels(),
            );
        }
        Ok(weights)
    }
}

/// Those of the last erosion; without one, the flow over the ground as it is.
fn erosion_maps(ground: &Terrain, fields: &Fields) -> Result<Arc<ErosionMaps>, Error> {
    ErosionMaps::from_fields(fields, ground.grid(), || ground.to_heightfield()).map(Arc::new)
}
