//! Embeds the glyphs that a PDF uses, with the text that each stands for.

use std::collections::BTreeMap;
use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Name, Pdf, Rect, Ref, Str};
use skrifa::instance::Size;
use skrifa::string::StringId;
use skrifa::{GlyphId, MetadataProvider};
use subsetter::GlyphRemapper;

use crate::text::{Run, Text};

/// Codes are the numbers of glyphs.
const IDENTITY: SystemInfo<'_> =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

#[derive(Default)]
pub struct Fonts<'a>(Vec<Font<'a>>);

/// One font at one setting of its axes.
struct Font<'a> {
    /// The first that used it.
    run: &'a Run,
    variations: [(&'static str, f32); 2],
    glyphs: GlyphRemapper,
    /// By code.
    sources: BTreeMap<u16, &'a str>,
}

impl<'a> Fonts<'a> {
    pub fn index_of(&mut self, run: &'a Run, text: &Text) -> usize {
        let variations = text.variations();
        let is_same = |font: &Font<'_>| font.run.font == run.font && font.variations == variations;
        self.0.iter().position(is_same).unwrap_or_else(|| {
            self.0.push(Font {
                run,
                variations,
                glyphs: GlyphRemapper::new(),
                sources: BTreeMap::new(),
            });
            self.0.len() - 1
        })
    }

    pub fn code_of(&mut self, font: usize, glyph: u32, source: &'a str) -> u16 {
        let font = &mut self.0[font];
        let code = font.glyphs.remap(glyph as u16);
        if !source.is_empty() {
            font.sources.entry(code).or_insert(source);
        }
        code
    }

    /// Returns their objects, in order. `next` is the first that is free.
    pub fn embed(&self, pdf: &mut Pdf, next: &mut Ref) -> io::Result<Vec<Ref>> {
        self.0.iter().enumerate().map(|(index, font)| font.embed(index, pdf, next)).collect()
    }
}

impl Font<'_> {
    fn embed(&self, index: usize, pdf: &mut Pdf, next: &mut Ref) -> io::Result<Ref> {
        let [font, descendant, descriptor, file, to_unicode] = [(); 5].map(|()| next.bump());
        let face = self.run.font().ok_or_else(|| io::Error::other("a font cannot be read"))?;
        let axes = self.variations.map(|(axis, value)| (axis.parse().ok(), value));
        let axes =
            Vec::from_iter(axes.into_iter().filter_map(|(axis, value)| Some((axis?, value))));
        let source = &self.run.font;
        let subset = subsetter::subset_with_variations(
            source.data.data(),
            source.index,
            &axes,
            &self.glyphs,
        );
        let subset = subset
            .map_err(|error| io::Error::other(format!("a font cannot be embedded: {error}")))?;
        let is_compact = subset.starts_with(b"OTTO");

        // The name of a subset begins with six capitals of its own.
        let prefix = String::from_iter(
            (0..6).map(|place| char::from(b'A' + (index >> (4 * place) & 15) as u8)),
        );
        let family = face.localized_strings(StringId::POSTSCRIPT_NAME).english_or_first();
        let name = format!("{prefix}+{}", family.map(|own| own.to_string()).unwrap_or_default());
        let name = Name(name.as_bytes());
        pdf.type0_font(font)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(to_unicode);

        let (thousandths, location) = (Size::new(1000.0), face.axes().location(self.variations));
        let glyphs = face.glyph_metrics(thousandths, &location);
        let width = |glyph: u16| glyphs.advance_width(GlyphId::from(glyph)).unwrap_or_default();
        {
            let mut own = pdf.cid_font(descendant);
            own.subtype(if is_compact { CidFontType::Type0 } else { CidFontType::Type2 });
            own.base_font(name).system_info(IDENTITY).font_descriptor(descriptor);
            own.widths().consecutive(0, self.glyphs.remapped_gids().map(width));
            if !is_compact {
                own.cid_to_gid_map_predefined(Name(b"Identity"));
            }
        }
        {
            let metrics = face.metrics(thousandths, &location);
            let bounds = metrics.bounds.unwrap_or_default();
            let mut own = pdf.font_descriptor(descriptor);
            own.name(name).flags(FontFlags::SYMBOLIC).italic_angle(0.0).stem_v(80.0);
            own.bbox(Rect::new(bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max));
            own.ascent(metrics.ascent).descent(metrics.descent);
            own.cap_height(metrics.cap_height.unwrap_or(metrics.ascent));
            if is_compact {
                own.font_file3(file)
            } else {
                own.font_file2(file)
            };
        }
        {
            let packed = deflated(&subset)?;
            let mut stream = pdf.stream(file, &packed);
            stream.filter(Filter::FlateDecode);
            match is_compact {
                true => stream.pair(Name(b"Subtype"), Name(b"OpenType")),
                false => stream.pair(Name(b"Length1"), subset.len() as i32),
            };
        }
        let mut map = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        self.sources
            .iter()
            .for_each(|(code, source)| map.pair_with_multiple(*code, source.chars()));
        pdf.cmap(to_unicode, &map.finish());
        Ok(font)
    }
}

pub fn deflated(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(4));
    encoder.write_all(bytes)?;
    encoder.finish()
}
