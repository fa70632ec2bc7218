//! Between keys and the fields of the engine's types.

use glam::{DVec2, Vec3};
use tarnfall_landscape::Wind;
use tarnfall_terrain::{BatchSizes, Grid, Heightfield, Terrain};
use toml::Value;

/// Gives `field` the value of `key`, if that was given.
pub fn set<T>(field: &mut T, key: Option<impl Into<T>>) {
    if let Some(value) = key {
        *field = value.into();
    }
}

/// A field's value as its key would be written.
pub trait AsKey {
    fn as_key(&self) -> Option<Value>;
}

macro_rules! as_key {
    ($($rust:ty => |$own:ident| $value:expr,)+) => {
        $(impl AsKey for $rust {
            fn as_key(&self) -> Option<Value> {
                let $own = *self;
                $value
            }
        })+
    };
}

as_key! {
    bool => |flag| Some(flag.into()),
    u32 => |count| Some(count.into()),
    u64 => |seed| Some(seed.cast_signed().into()),
    f64 => |number| number.is_finite().then(|| number.into()),
    // Through its shortest text, so that 0.3 is not 0.30000001192.
    f32 => |number| number.to_string().parse::<f64>().ok()?.as_key(),
    DVec2 => |vector| Some(vector.to_array().to_vec().into()),
    Wind => |wind| wind.0.as_key(),
    Vec3 => |color| color.to_array().iter().map(f32::as_key).collect::<Option<Vec<_>>>().map(Value::from),
}

impl<T: AsKey> AsKey for Option<T> {
    fn as_key(&self) -> Option<Value> {
        self.as_ref()?.as_key()
    }
}

/// For reading those defaults of a fitted type that are not fitted.
pub fn any_terrain() -> Option<Terrain> {
    let field = Heightfield::flat(Grid::new(3, 3, DVec2::ONE).ok()?);
    Terrain::new(field, BatchSizes::default()).ok()
}
