mod geotiff;
mod glb;
mod heights;
mod meshes;
mod pictures;
mod planes;
mod prints;
mod whole;

pub use geotiff::write_byte_geotiff;
pub use glb::{Glb, GlbMaterial, GlbMesh, GlbPart, GlbTexture, Pose};
pub use heights::{HeightFormat, HeightMetadata, Quantisation, write_heights};
pub use meshes::{MeshFormat, write_mesh};
pub(crate) use pictures::{CHECKSUM, checksum};
pub use pictures::{PictureSize, encode_png, write_exr_rows, write_picture, write_png_rows};
pub use planes::{PlaneFormat, PlaneWriter};
pub use prints::{PrintFormat, encode_jpeg, write_print};
pub(crate) use whole::write_encoded;
pub use whole::{Pending, write_whole};
