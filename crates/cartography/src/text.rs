//! Plain text, shaped into glyphs. Nothing in it is markup; only a line feed does anything.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use glam::{Affine2, Vec2};
use parley::{
    FontData, FontFamily, FontVariations, GlyphRun, Layout, LayoutContext, PositionedLayoutItem,
    StyleProperty,
};
use skrifa::instance::{LocationRef, NormalizedCoord, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use tiny_skia::{Path, PathBuilder};

use crate::fonts::{Fonts, is_unprintable};

thread_local! {
    static TYPESETTER: RefCell<(Fonts, LayoutContext<()>)> = RefCell::default();
}

/// In ems: Inter's capitals, and from one line to the next.
const CAP_HEIGHT: f32 = 0.727;
const LEADING: f32 = 1.25;
/// No page has room for more.
const MOST_CHARACTERS: usize = 1000;

pub const REGULAR: f32 = 420.0;
pub const MEDIUM: f32 = 540.0;
pub const BOLD: f32 = 640.0;

/// Its box runs from the top of the first line's capitals to the last line's base.
#[derive(Debug, Clone)]
pub struct Text {
    pub size: Vec2,
    pub em: f32,
    pub weight: f32,
    pub lines: Arc<[Line]>,
}

#[derive(Debug)]
pub struct Line {
    pub words: String,
    /// The Y of its base.
    pub base: f32,
    /// From left to right.
    pub runs: Vec<Run>,
}

/// Glyphs of one font.
#[derive(Debug)]
pub struct Run {
    pub font: FontData,
    /// Along the font's axes of variation.
    coordinates: Vec<NormalizedCoord>,
    pub glyphs: Vec<Glyph>,
}

#[derive(Debug)]
pub struct Glyph {
    pub id: u32,
    /// Of its origin, in the text's box.
    pub position: Vec2,
    pub advance: f32,
    /// The bytes of its line's words that it stands for. There are none for all but the first of a cluster.
    pub source: Range<usize>,
}

impl Text {
    pub fn new(text: &str, em: f32, weight: f32) -> Self {
        Self::in_lines(text, em, weight, None)
    }

    /// Smaller if need be, so that it is at most `width` across.
    pub fn fitted(text: &str, em: f32, weight: f32, width: f32) -> Self {
        let full = Self::new(text, em, weight);
        if full.size.x <= width {
            full
        } else {
            Self::new(text, em * width.max(1.0) / full.size.x, weight)
        }
    }

    /// The same, but first broken into lines wherever its language allows.
    pub fn wrapped(text: &str, em: f32, weight: f32, width: f32) -> Self {
        let full = Self::in_lines(text, em, weight, Some(width));
        if full.size.x <= width {
            full
        } else {
            Self::in_lines(text, em * width.max(1.0) / full.size.x, weight, Some(width))
        }
    }

    pub fn is_empty(&self) -> bool {
        self.size == Vec2::ZERO
    }

    /// The settings of a variable font's axes.
    pub fn variations(&self) -> [(&'static str, f32); 2] {
        variations(self.em, self.weight)
    }

    /// With each glyph's origin moved by `place`.
    pub fn outlines(&self, place: impl Fn(&Glyph) -> Affine2) -> Option<Path> {
        let mut pen = GlyphPen { path: PathBuilder::new(), to_page: Affine2::IDENTITY };
        for run in self.lines.iter().flat_map(|line| &line.runs) {
            let Some(font) = run.font() else { continue };
            let units = font.metrics(Size::unscaled(), LocationRef::default()).units_per_em;
            let from_font =
                Affine2::from_scale(Vec2::new(1.0, -1.0) * self.em / f32::from(units.max(1)));
            let outlines = font.outline_glyphs();
            for glyph in &run.glyphs {
                pen.to_page = place(glyph) * from_font;
                let settings =
                    DrawSettings::unhinted(Size::unscaled(), LocationRef::new(&run.coordinates));
                // A glyph that is damaged is left out.
                _ = outlines
                    .get(GlyphId::new(glyph.id))
                    .map(|outline| outline.draw(settings, &mut pen));
            }
        }
        pen.path.finish()
    }

    fn in_lines(text: &str, em: f32, weight: f32, width: Option<f32>) -> Self {
        let text = printable(text);
        let mut layout = layout(&text, em, weight);
        layout.break_all_lines(width);
        let mut lines = Vec::new();
        for (row, line) in layout.lines().enumerate() {
            let base = em * (CAP_HEIGHT + LEADING * row as f32);
            let run = |item| match item {
                PositionedLayoutItem::GlyphRun(run) => {
                    Some(Run::of(&run, base, line.text_range().start))
                }
                _ => None,
            };
            let words = text.get(line.text_range()).unwrap_or_default().into();
            lines.push(Line { words, base, runs: line.items().filter_map(run).collect() });
        }
        let last = lines.last().filter(|_| !text.is_empty());
        let size = last.map_or(Vec2::ZERO, |last| Vec2::new(layout.width(), last.base));
        Self { size, em, weight, lines: lines.into() }
    }
}

impl Run {
    /// `line_start` is the byte of the text at which its line begins.
    fn of(shaped: &GlyphRun<'_, ()>, base: f32, line_start: usize) -> Self {
        let run = shaped.run();
        let mut sources: Vec<Range<usize>> = Vec::new();
        for cluster in run.visual_clusters() {
            let bytes = cluster.text_range();
            let bytes =
                bytes.start.saturating_sub(line_start)..bytes.end.saturating_sub(line_start);
            match (cluster.glyphs().count(), sources.last_mut()) {
                // The rest of a ligature.
                (0, Some(last)) if last.end == bytes.start => last.end = bytes.end,
                (count, _) => sources
                    .extend((0..count).map(|index| if index == 0 { bytes.clone() } else { 0..0 })),
            }
        }
        let mut sources = sources.into_iter();
        let glyphs = shaped.positioned_glyphs().map(|glyph| Glyph {
            id: glyph.id,
            position: Vec2::new(glyph.x, base + glyph.y - shaped.baseline()),
            advance: glyph.advance,
            source: sources.next().unwrap_or_default(),
        });
        let coordinates =
            run.normalized_coords().iter().map(|own| NormalizedCoord::from_bits(own.to_bits()));
        Self {
            font: run.font().clone(),
            coordinates: coordinates.collect(),
            glyphs: glyphs.collect(),
        }
    }

    pub fn font(&self) -> Option<FontRef<'_>> {
        FontRef::from_index(self.font.data.data(), self.font.index).ok()
    }
}

fn variations(em: f32, weight: f32) -> [(&'static str, f32); 2] {
    [("wght", weight), ("opsz", (0.75 * em).clamp(14.0, 32.0))]
}

/// Without what no font has, which would be drawn as a box.
fn printable(text: &str) -> String {
    let is_kept =
        |own: &char| matches!(own, '\n' | '\t') || !(own.is_control() || is_unprintable(*own));
    let text = String::from_iter(text.trim().chars().take(MOST_CHARACTERS).filter(is_kept));
    text.trim().replace('\t', " ")
}

fn layout(text: &str, em: f32, weight: f32) -> Layout<()> {
    TYPESETTER.with_borrow_mut(|(fonts, layouts)| {
        let families = fonts.families_for(text);
        let variations =
            variations(em, weight).map(|(axis, value)| format!("'{axis}' {value}")).join(", ");
        let mut builder = layouts.ranged_builder(&mut fonts.context, text, 1.0, false);
        builder.push_default(StyleProperty::FontFamily(FontFamily::Source(families.into())));
        builder.push_default(StyleProperty::FontSize(em));
        builder
            .push_default(StyleProperty::FontVariations(FontVariations::Source(variations.into())));
        builder.build(text)
    })
}

/// From a font's units, which run upwards, to the page's.
struct GlyphPen {
    path: PathBuilder,
    to_page: Affine2,
}

impl GlyphPen {
    fn on_page(&self, x: f32, y: f32) -> Vec2 {
        self.to_page.transform_point2(Vec2::new(x, y))
    }
}

impl OutlinePen for GlyphPen {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.on_page(x, y);
        self.path.move_to(to.x, to.y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.on_page(x, y);
        self.path.line_to(to.x, to.y);
    }

    fn quad_to(&mut self, pull_x: f32, pull_y: f32, x: f32, y: f32) {
        let (pull, to) = (self.on_page(pull_x, pull_y), self.on_page(x, y));
        self.path.quad_to(pull.x, pull.y, to.x, to.y);
    }

    fn curve_to(&mut self, x0: f32, y0: f32, x1: f32, y1: f32, x: f32, y: f32) {
        let (first, second, to) = (self.on_page(x0, y0), self.on_page(x1, y1), self.on_page(x, y));
        self.path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_kerned_and_never_markup() {
        let width = |text: &str| Text::new(text, 20.0, REGULAR).size.x;
        assert!(width("AV") < width("A") + width("V") - 0.5);
        assert!(width("<b>x</b>") > 5.0 * width("x"));
        assert!(Text::wrapped(&"word ".repeat(30), 20.0, REGULAR, 300.0).em > 19.0);
    }

    #[test]
    fn text_that_runs_leftwards_is_put_in_order() {
        let text = "Mount חרמון 2";
        let mut layout = layout(text, 20.0, REGULAR);
        layout.break_all_lines(None);
        let line = layout.get(0).unwrap();
        let runs = Vec::from_iter(line.runs().map(|run| (&text[run.text_range()], run.is_rtl())));
        assert!(runs[0].0.starts_with("Mount") && runs[1].0 == "2");
        assert!(runs[2..].iter().all(|(_, is_leftward)| *is_leftward) && runs.len() > 2);
    }
}
