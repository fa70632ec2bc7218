//! Writes a PDF of one page, whose layers are optional content.

use std::collections::BTreeSet;
use std::io;

use glam::{Affine2, Vec2};
use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Filter, Name, Pdf, Rect, Ref, Str, TextStr};
use tiny_skia::{Path, PathSegment, Point};

use super::pdf_fonts::{Fonts, deflated};
use super::{Document, DocumentParts, PICTURE_LAYER};
use crate::artwork::{Color, Shape, Stroke, Words};
use crate::painting::letter_outlines;

const POINTS_IN_A_MILLIMETRE: f32 = 72.0 / 25.4;
const PICTURE: Name<'_> = Name(b"Picture");

/// The page's content, and the resources that it has asked for.
struct Page<'a> {
    content: Content,
    fonts: Fonts<'a>,
    alphas: BTreeSet<u8>,
}

pub fn bytes(document: &Document<'_>, parts: &DocumentParts<'_>) -> io::Result<Vec<u8>> {
    let layers =
        Vec::from_iter(document.artwork.layers.iter().filter(|layer| !layer.shapes.is_empty()));
    let size = parts.millimetres * POINTS_IN_A_MILLIMETRE;
    let mut page =
        Page { content: Content::new(), fonts: Fonts::default(), alphas: BTreeSet::new() };
    let scale = size / document.page().size();
    page.content.transform([scale.x, 0.0, 0.0, -scale.y, 0.0, size.y]);
    page.in_layer(0, |page| page.picture(document));
    for (index, layer) in (1..).zip(&layers) {
        page.in_layer(index, |page| layer.shapes.iter().for_each(|shape| page.shape(shape)));
    }

    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let [catalog, tree, leaf, content, picture, information] = [(); 6].map(|()| next.bump());
    let names = [PICTURE_LAYER].into_iter().chain(layers.iter().map(|layer| layer.name.as_str()));
    let groups = Vec::from_iter(names.map(|name| {
        let group = next.bump();
        pdf.indirect(group)
            .dict()
            .pair(Name(b"Type"), Name(b"OCG"))
            .pair(Name(b"Name"), TextStr(name));
        group
    }));
    {
        let mut catalog = pdf.catalog(catalog);
        catalog.pages(tree);
        let mut optional = catalog.insert(Name(b"OCProperties")).dict();
        optional.insert(Name(b"OCGs")).array().items(&groups);
        optional
            .insert(Name(b"D"))
            .dict()
            .insert(Name(b"Order"))
            .array()
            .items(groups.iter().rev());
    }
    pdf.document_info(information).title(TextStr(parts.title)).creator(TextStr("Tarnfall"));
    pdf.pages(tree).kids([leaf]).count(1);
    pdf.stream(content, &deflated(&page.content.finish())?).filter(Filter::FlateDecode);
    {
        let [_, pixels] = document.picture;
        let mut image = pdf.image_xobject(picture, parts.jpeg);
        image.filter(Filter::DctDecode);
        image.width(pixels.x as i32).height(pixels.y as i32).bits_per_component(8);
        image.color_space().device_rgb();
    }
    let fonts = page.fonts.embed(&mut pdf, &mut next)?;
    {
        let mut leaf = pdf.page(leaf);
        leaf.parent(tree).media_box(Rect::new(0.0, 0.0, size.x, size.y)).contents(content);
        let mut resources = leaf.resources();
        resources.x_objects().pair(PICTURE, picture);
        for (key, letter, objects) in [(&b"Font"[..], 'F', &fonts), (b"Properties", 'L', &groups)] {
            let mut named = resources.insert(Name(key)).dict();
            for (index, object) in objects.iter().enumerate() {
                named.pair(Name(&name(letter, index)), object);
            }
        }
        let mut states = resources.ext_g_states();
        for alpha in page.alphas {
            let opacity = f32::from(alpha) / 255.0;
            let key = name('A', alpha.into());
            states.insert(Name(&key)).dict().pair(Name(b"CA"), opacity).pair(Name(b"ca"), opacity);
        }
    }
    Ok(pdf.finish())
}

/// Of a resource.
fn name(letter: char, index: usize) -> Vec<u8> {
    format!("{letter}{index}").into_bytes()
}

impl<'a> Page<'a> {
    fn in_layer(&mut self, index: usize, draw: impl FnOnce(&mut Self)) {
        let group = name('L', index);
        self.content
            .begin_marked_content_with_properties(Name(b"OC"))
            .properties_named(Name(&group));
        draw(self);
        self.content.end_marked_content();
    }

    fn picture(&mut self, document: &Document<'_>) {
        self.set_fill(document.paper);
        self.trace(&document.page().corners());
        self.content.fill_nonzero();
        let (area, size) = (document.picture_area(), document.picture_area().size());
        self.content.save_state().transform([size.x, 0.0, 0.0, -size.y, area.min.x, area.max.y]);
        self.content.x_object(PICTURE).restore_state();
    }

    fn shape(&mut self, shape: &'a Shape) {
        match shape {
            Shape::Polygon { corners, color } => {
                self.set_fill(*color);
                self.trace(corners);
                self.content.fill_nonzero();
            }
            Shape::Disc { centre, radius, color } => {
                let Some(circle) = tiny_skia::PathBuilder::from_circle(centre.x, centre.y, *radius)
                else {
                    return;
                };
                self.set_fill(*color);
                self.trace_curves(&circle);
                self.content.fill_nonzero();
            }
            Shape::Lines { lines, stroke } => {
                self.set_stroke(*stroke);
                lines.iter().for_each(|line| self.trace(line));
                self.content.stroke();
            }
            Shape::Words(words) => self.words(words),
        }
    }

    /// The halo is a path, so that a search finds each word once.
    fn words(&mut self, words: &'a Words) {
        if let Some(outlines) = (words.halo[3] > 0).then(|| letter_outlines(words)).flatten() {
            self.set_stroke(Stroke::solid(words.halo_width(), words.halo));
            self.trace_curves(&outlines);
            self.content.stroke();
        }
        self.set_fill(words.color);
        let upright = Affine2::from_scale(Vec2::new(1.0, -1.0));
        for line in words.text.lines.iter() {
            // Readers would take each letter of a curve for a word of its own.
            self.content
                .begin_marked_content_with_properties(Name(b"Span"))
                .properties()
                .actual_text(TextStr(line.words.trim_end()));
            self.content.begin_text();
            for run in &line.runs {
                let font = self.fonts.index_of(run, &words.text);
                self.content.set_font(Name(&name('F', font)), words.text.em);
                for glyph in &run.glyphs {
                    let source = line.words.get(glyph.source.clone()).unwrap_or_default();
                    let code = self.fonts.code_of(font, glyph.id, source);
                    let place = words.place_of(glyph.position, glyph.advance) * upright;
                    self.content
                        .set_text_matrix(place.to_cols_array())
                        .show(Str(&code.to_be_bytes()));
                }
            }
            self.content.end_text().end_marked_content();
        }
    }

    fn set_fill(&mut self, color: Color) {
        let [red, green, blue] = self.set_alpha(color);
        self.content.set_fill_rgb(red, green, blue);
    }

    fn set_stroke(&mut self, stroke: Stroke) {
        let [red, green, blue] = self.set_alpha(stroke.color);
        let (cap, join) = match stroke.is_round {
            true => (LineCapStyle::RoundCap, LineJoinStyle::RoundJoin),
            false => (LineCapStyle::ButtCap, LineJoinStyle::MiterJoin),
        };
        self.content.set_stroke_rgb(red, green, blue).set_line_width(stroke.width);
        self.content.set_line_cap(cap).set_line_join(join).set_miter_limit(2.0);
        self.content.set_dash_pattern(stroke.dash.into_iter().filter(|_| stroke.is_dashed()), 0.0);
    }

    /// Returns the rest of `color`, from 0 to 1.
    fn set_alpha(&mut self, [red, green, blue, alpha]: Color) -> [f32; 3] {
        self.alphas.insert(alpha);
        self.content.set_parameters(Name(&name('A', alpha.into())));
        [red, green, blue].map(|level| f32::from(level) / 255.0)
    }

    fn trace(&mut self, points: &[Vec2]) {
        for (index, point) in points.iter().enumerate() {
            let Vec2 { x, y } = short(*point);
            if index == 0 {
                self.content.move_to(x, y)
            } else {
                self.content.line_to(x, y)
            };
        }
    }

    fn trace_curves(&mut self, path: &Path) {
        let vector = |point: Point| Vec2::new(point.x, point.y);
        let mut last = Vec2::ZERO;
        for segment in path.segments() {
            let points = match segment {
                PathSegment::MoveTo(to) | PathSegment::LineTo(to) => [vector(to); 3],
                PathSegment::CubicTo(first, second, to) => [first, second, to].map(vector),
                PathSegment::QuadTo(pull, to) => {
                    let (pull, to) = (vector(pull), vector(to));
                    [last.lerp(pull, 2.0 / 3.0), to.lerp(pull, 2.0 / 3.0), to]
                }
                PathSegment::Close => [last; 3],
            };
            let [first, second, to] = points.map(short);
            match segment {
                PathSegment::MoveTo(_) => self.content.move_to(to.x, to.y),
                PathSegment::LineTo(_) => self.content.line_to(to.x, to.y),
                PathSegment::Close => self.content.close_path(),
                _ => self.content.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y),
            };
            last = to;
        }
    }
}

/// A hundredth of a unit is far finer than any print.
fn short(point: Vec2) -> Vec2 {
    (point * 100.0).round() / 100.0
}
