//! Plain text as outlines. Nothing in it is markup; only a line feed does anything.

use glam::Vec2;
use harfrust::{Direction, ShapeOptions, ShaperData, ShaperInstance, UnicodeBuffer};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use tiny_skia::{Path, PathBuilder};
use unicode_bidi::BidiInfo;

use crate::fonts::{Font, is_unprintable};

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
        // What no font has would be drawn as a box.
        let is_kept =
            |own: &char| matches!(own, '\n' | '\t') || !(own.is_control() || is_unprintable(*own));
        let text = String::from_iter(text.trim().chars().take(MOST_CHARACTERS).filter(is_kept));
        let text = text.trim().replace('\t', " ");
        let mut pen = GlyphPen { path: PathBuilder::new(), origin: Vec2::ZERO, scale: 1.0 };
        let mut size = Vec2::ZERO;
        for (row, line) in text.lines().enumerate() {
            let mut at = Vec2::new(0.0, em * (CAP_HEIGHT + LEADING * row as f32));
            for run in runs(line) {
                run.font.read(|font| pen.write(font, &run, em, weight, &mut at));
            }
            size = size.max(at);
        }
        Self { outlines: pen.path.finish(), size, em }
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

    /// Broken at spaces into lines of at most `width`.
    pub fn wrapped(text: &str, em: f32, weight: f32, width: f32) -> Self {
        let per_character =
            Self::new(&text.replace('\n', " "), em, weight).size.x / text.chars().count() as f32;
        let (room, mut broken, mut used) =
            ((0.97 * width / per_character) as usize, String::new(), 0);
        for word in text.split_inclusive([' ', '\n']) {
            if used > 0 && used + word.trim_end().chars().count() > room {
                (broken, used) = (broken.trim_end().to_owned() + "\n", 0);
            }
            broken.push_str(word);
            used = if word.ends_with('\n') { 0 } else { used + word.chars().count() };
        }
        Self::fitted(&broken, em, weight, width)
    }
}

/// Characters that share a font and a direction.
struct Run {
    text: String,
    font: Font,
    is_leftward: bool,
}

/// From left to right.
fn runs(line: &str) -> Vec<Run> {
    let (bidi, mut all) = (BidiInfo::new(line, None), Vec::new());
    for paragraph in &bidi.paragraphs {
        let (levels, ranges) = bidi.visual_runs(paragraph, paragraph.range.clone());
        for range in ranges {
            let (is_leftward, mut runs) = (levels[range.start].is_rtl(), Vec::<Run>::new());
            for character in line[range].chars() {
                let is_own = character.is_alphanumeric() && Font::Inter.has(character);
                let current = runs.last().map(|run| run.font);
                let kept = current.filter(|font| !is_own && font.has(character));
                let font =
                    kept.or_else(|| Font::with(character)).or(current).unwrap_or(Font::Inter);
                match runs.last_mut().filter(|run| run.font == font) {
                    Some(run) => run.text.push(character),
                    None => runs.push(Run { text: character.into(), font, is_leftward }),
                }
            }
            if is_leftward {
                runs.reverse();
            }
            all.extend(runs);
        }
    }
    all
}

/// From a font's units, which run upwards, to the page's.
struct GlyphPen {
    path: PathBuilder,
    origin: Vec2,
    scale: f32,
}

impl GlyphPen {
    /// Moves `at` on to the run's end.
    fn write(&mut self, font: &FontRef<'_>, run: &Run, em: f32, weight: f32, at: &mut Vec2) {
        let instance =
            ShaperInstance::from_variations(font, [("wght", weight), ("opsz", 0.75 * em)]);
        let (data, mut buffer) = (ShaperData::new(font), UnicodeBuffer::new());
        let shaper = data.shaper(font).instance(Some(&instance)).build();
        buffer.push_str(&run.text);
        buffer.set_direction(if run.is_leftward {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        });
        buffer.guess_segment_properties();
        let (shaped, glyphs) = (shaper.shape(buffer, ShapeOptions::new()), font.outline_glyphs());
        self.scale = em / shaper.units_per_em().max(1) as f32;
        for (info, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            self.origin =
                *at + Vec2::new(place.x_offset as f32, -place.y_offset as f32) * self.scale;
            let settings =
                DrawSettings::unhinted(Size::unscaled(), LocationRef::new(instance.coords()));
            // A glyph that is damaged is left out.
            _ = glyphs.get(GlyphId::new(info.glyph_id)).map(|glyph| glyph.draw(settings, self));
            at.x += place.x_advance as f32 * self.scale;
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
        let runs = runs("Mount חרמון 2");
        assert!(runs[0].text.starts_with("Mount") && runs[1].text == "2");
        assert!(runs[2..].iter().all(|run| run.is_leftward));
    }
}
