//! Where a grid lies on the Earth, or on another body.
//!
//! Every spelling of a coordinate system is parsed into one `System`. Cell sizes, drapes, mosaics
//! and crops ask that value, and never the text or the keys that it came from.

mod arcinfo;
mod crop;
mod crs;
mod datums;
mod epsg;
mod from_keys;
mod georeference;
mod keys;
mod link;
mod locator;
mod methods;
mod nzmg;
mod proj_string;
mod registry;
mod reprojection;
mod system;
mod text;
mod to_keys;
mod units;
mod wkt;
mod wkt_tree;

pub use crop::Crop;
pub use georeference::{Georeference, LatLon};
pub use reprojection::{CoordinateSystem, Reprojection};

pub(crate) use crs::Crs;
pub(crate) use keys::{Directory, GeoKeys, Key};
pub(crate) use link::{Link, Unlinked};
pub(crate) use units::metres_in;
