//! Sheet maps, labels and map furniture, drawn on the CPU.
//!
//! Everything is laid out on a page 1,000 units high and scaled to the picture, so that a poster
//! looks like its preview. Pictures are painted a strip at a time, in premultiplied sRGB. The same page
//! can be written as a PDF or an SVG.

mod area;
mod artwork;
mod document;
mod fonts;
mod furniture;
mod hillshade;
mod labels;
mod legend;
mod lettering;
mod linework;
mod outlook;
mod painting;
mod profile;
mod sheet;
mod text;
mod units;

pub use document::{Document, DocumentParts};
pub use fonts::first_unprintable;
pub use furniture::Furniture;
pub use hillshade::{Lamp, hillshade};
pub use labels::{Label, LabelMark, LabelMemory, LabelReport, PlacedLabel};
pub use legend::{LegendEntry, Symbol};
pub use lettering::{Lettering, LetteringUse};
pub use outlook::{Lens, Outlook};
pub use painting::{laid_over, unpremultiply};
pub use profile::Profile;
pub use sheet::{Bend, Contours, GroundTiles, MapStyle, Sheet, SheetPlan, SheetSize, Warp};
pub use units::{Unit, Units, multiples, number, round_step};
