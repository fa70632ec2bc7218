//! What all keys are made of, and how they turn into TOML and back.

mod engine_values;
mod json;
pub(crate) mod macros;
pub(crate) mod merge;
mod model;
mod nesting;
mod overrides;
mod path;
mod slider;
pub(crate) mod tables;
pub(crate) mod values;

pub(crate) use engine_values::{AsKey, any_terrain, set};
pub(crate) use json::json_schema;
pub use model::{Key, KeyType, Kind, Section, ValueType};
pub use overrides::Override;
pub use path::{KeyError, KeyPath};
pub use slider::{LandSize, Scale, rounded};
pub use toml::{Table, Value};
