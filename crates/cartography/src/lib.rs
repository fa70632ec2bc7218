//! Sheet maps, labels and map furniture, drawn on the CPU.
//!
//! Everything is laid out on a page 1,000 units high and scaled to the picture, so that a poster
//! looks like its preview. Pictures are painted a strip at a time, in premultiplied sRGB.

mod artwork;
mod fonts;
mod furniture;
mod hillshade;
mod labels;
mod legend;
mod lettering;
mod sheet;
mod text;

pub use artwork::unpremultiply;
pub use fonts::first_unprintable;
pub use furniture::Furniture;
pub use hillshade::{Lamp, hillshade};
pub use labels::{Label, PlacedLabel};
pub use legend::{LegendEntry, Symbol};
pub use lettering::{Lens, Lettering, Outlook};
pub use sheet::{Bend, Contours, MapStyle, Sheet, SheetPlan, SheetSize, Warp};
