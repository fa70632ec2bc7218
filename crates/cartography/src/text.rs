//! Plain text as outlines. Nothing in it is markup; only a line feed does anything.

use std::cell::RefCell;

use glam::Vec2;
use parley::{
    FontFamily, FontVariations, GlyphRun, Layout, LayoutContext, PositionedLayoutItem,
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
    pub outlines: Option<Path>,
    pub size: Vec2,
    pub em: f32,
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

    fn in_lines(text: &str, em: f32, weight: f32, width: Option<f32>) -> Self {
        let mut layout = layout(&printable(text), em, weight);
        layout.break_all_lines(width);
        let mut pen = GlyphPen { path: PathBuilder::new(), origin: Vec2::ZERO, scale: 1.0 };
        let mut base = 0.0;
        for (row, line) in layout.lines().enumerate() {
            base = em * (CAP_HEIGHT + LEADING * row as f32);
            for item in line.items() {
                if let PositionedLayoutItem::GlyphRun(run) = item {
                    pen.write(&run, base);
                }
            }
        }
        let outlines = pen.path.finish();
        let size = if outlines.is_some() { Vec2::new(layout.width(), base) } else { Vec2::ZERO };
        Self { outlines, size, em }
    }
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
        let variations = format!("'wght' {weight}, 'opsz' {}", 0.75 * em);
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
    origin: Vec2,
    scale: f32,
}

impl GlyphPen {
    /// `base` is the Y of its line.
    fn write(&mut self, glyphs: &GlyphRun<'_, ()>, base: f32) {
        let run = glyphs.run();
        let Ok(font) = FontRef::from_index(run.font().data.data(), run.font().index) else {
            return;
        };
        let coordinates = run.normalized_coords().iter();
        let coordinates =
            Vec::from_iter(coordinates.map(|own| NormalizedCoord::from_bits(own.to_bits())));
        let units = font.metrics(Size::unscaled(), LocationRef::default()).units_per_em;
        self.scale = run.font_size() / f32::from(units.max(1));
        let outlines = font.outline_glyphs();
        for glyph in glyphs.positioned_glyphs() {
            self.origin = Vec2::new(glyph.x, base + glyph.y - glyphs.baseline());
            let settings = DrawSettings::unhinted(Size::unscaled(), LocationRef::new(&coordinates));
            // A glyph that is damaged is left out.
            _ = outlines.get(GlyphId::new(glyph.id)).map(|outline| outline.draw(settings, self));
        }
    }

    fn on_page(&self, x: f32, y: f32) -> Vec2 {
        self.origin + Vec2::new(x, -y) * self.scale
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

/// Such as `12,500` or `0.25`.
pub fn number(value: f64) -> String {
    let text = format!("{}", (value.abs() * 1e6).round() / 1e6);
    let (whole, rest) = text.split_at(text.find('.').unwrap_or(text.len()));
    let groups = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!("{}{}{rest}", if value < 0.0 { "−" } else { "" }, Vec::from_iter(groups).join(","))
}

/// The greatest of 1, 2 and 5 times a power of ten that is at most `most`.
pub fn round_step(most: f64) -> f64 {
    let power = 10_f64.powf(most.log10().floor());
    [5.0, 2.0].into_iter().find(|step| step * power <= most).unwrap_or(1.0) * power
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
        assert_eq!([number(12_500.0), number(-0.25)], ["12,500", "−0.25"]);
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
