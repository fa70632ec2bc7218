//! `[[objects]]`, and the pads under them.

use glam::{DVec3, Vec3, Vec3Swizzles};
use tarnfall_landscape::{Instance, Landscape, Object};
use tarnfall_terrain::{Pad, Surface};

use super::keys::{ObjectKeys, ObjectPlace, PadKey};
use super::models::{Models, radius_of};
use crate::error::{Problem, Result, Within};
use crate::origin::Origin;
use crate::place::Chart;
use crate::shapes::Places;
use crate::site::Site;

const MOST_OBJECTS: usize = 100_000;
/// Each is compared with all the others on every change.
const MOST_PADS: usize = 5_000;

/// On `landscape`'s ground, and within its clip. The models that it has already are not read again.
pub(crate) fn objects(
    all: &[ObjectKeys],
    site: &Site<'_>,
    landscape: &Landscape,
) -> Result<Vec<Object>> {
    if all.len() > MOST_OBJECTS {
        return Err(Problem::key("objects", "a scene may have at most 100,000 objects"));
    }
    let mut models = Models::new(site, &landscape.planting);
    let chart = site.chart();
    let object = |(index, keys): (usize, &ObjectKeys)| {
        let table = format!("objects.{index}");
        let refusal = |problem| Problem::key(&format!("{table}.position"), problem);
        let at = keys.position.on_map(&chart).map_err(refusal)?;
        let position = match keys.position {
            ObjectPlace::Free(position) => {
                DVec3::from(position) * DVec3::ONE.with_y(site.exaggeration)
            }
            ObjectPlace::OnGround(_) => {
                let no_ground = || refusal("there is no ground there; move it, or give [x, y, z]");
                DVec3::new(at.x, landscape.terrain.height_at(at).ok_or_else(no_ground)?, at.y)
            }
        };
        let model = models.get(&keys.model, &table)?;
        let mut object = Object { instance: keys.applied_to(Instance::at(position)), model };
        object.check().within(&table)?;
        if let Some(color) = keys.color {
            object.instance.tint =
                Vec3::from(color) / object.model.measures().color.max(Vec3::splat(1e-3));
        }
        if let ObjectPlace::OnGround(_) = keys.position {
            landscape.seat(&mut object, keys.align.map_or(0.0, f32::from));
        }
        object.instance.sunk = keys.sink.map_or(object.instance.sunk, f32::from);
        Ok(object)
    };
    let mut objects = all.iter().enumerate().map(object).collect::<Result<Vec<_>>>()?;
    objects.retain(|object| landscape.shows(object.instance.position.xz()));
    Ok(objects)
}

/// Those that the objects ask for. Without a `chart` their places are not yet true.
pub(crate) fn pads(all: &[ObjectKeys], chart: Option<&Chart>, origin: &Origin) -> Result<Vec<Pad>> {
    let mut pads = Vec::new();
    for (index, keys) in all.iter().enumerate() {
        let Some(pad) = keys.pad.filter(|pad| *pad != PadKey::Fitted(false)) else { continue };
        let places = Places { chart, origin, table: &format!("objects.{index}") };
        let ObjectPlace::OnGround(place) = keys.position else {
            return Err(places.refusal(
                "pad",
                "only an object on the ground has a pad; give its position as [x, z]",
            ));
        };
        let radius = match pad {
            PadKey::Radius(radius) => radius.into(),
            PadKey::Fitted(_) => {
                radius_of(&keys.model, origin, places.table)? * keys.scale.map_or(1.0, f64::from)
            }
        };
        pads.push(Pad { centre: places.locate("position", place)?, radius });
    }
    if pads.len() > MOST_PADS {
        return Err(Problem::key("objects", "a scene may have at most 5,000 objects with pads"));
    }
    Ok(pads)
}
