//! Chunked LOD (Ulrich, 2002) with hierarchical batching.
//!
//! Level `k` keeps every 2ᵏ-th sample. A leaf starts at the largest batch size and sheds vertices
//! level by level down to the smallest; from there on, four batches merge into one at each level.
//! All levels split their cells along the same diagonal, so each level's triangles nest in the
//! next. The gap between two levels is therefore greatest at a sample, where it is measured.

mod chunk;
mod gaps;
mod horizon;
mod nodes;
mod seams;
mod select;
mod tree;
mod viewpoint;

pub use chunk::{Chunk, Side, chunk_index_range, chunk_indices};
pub use horizon::Horizon;
pub use nodes::{LodNode, TileNodes};
pub(crate) use select::Selector;
pub use select::{LodRequest, Selection, Shore, TileNeed};
pub use viewpoint::{Frustum, Plane, Viewpoint};
