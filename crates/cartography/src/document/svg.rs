//! Writes SVG. Every word of a user's goes through the XML writer, and so stays text.

use std::fmt::Write as _;
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Vec2;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Document, DocumentParts, PICTURE_LAYER};
use crate::artwork::{Color, Course, Shape, Stroke, Words};

type Attributes = Vec<(&'static str, String)>;

pub fn write(
    file: &mut impl Write,
    document: &Document<'_>,
    parts: &DocumentParts<'_>,
) -> io::Result<()> {
    let mut xml = Writer::new(file);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let size = document.page().size();
    let root = vec![
        ("xmlns", "http://www.w3.org/2000/svg".into()),
        ("xmlns:xlink", "http://www.w3.org/1999/xlink".into()),
        ("xmlns:inkscape", "http://www.inkscape.org/namespaces/inkscape".into()),
        ("width", format!("{}mm", short(parts.millimetres.x))),
        ("height", format!("{}mm", short(parts.millimetres.y))),
        ("viewBox", format!("0 0 {} {}", size.x, size.y)),
        ("font-family", "Inter, sans-serif".into()),
    ];
    parent(&mut xml, "svg", &root, |xml| {
        let title = parts.title.replace(|own: char| own.is_control() || own > '\u{FFFD}', " ");
        text_element(xml, "title", &[], &title)?;
        let font = BASE64_STANDARD.encode(damascene_fonts_inter::INTER_VARIABLE);
        let face =
            format!("font-family:Inter;font-weight:100 900;src:url(data:font/ttf;base64,{font})");
        text_element(xml, "style", &[], &format!("@font-face{{{face}}}"))?;
        parent(xml, "g", &layer(PICTURE_LAYER, 0), |xml| picture(xml, document, parts.jpeg))?;
        let mut curves = 0;
        for (index, own) in
            (1..).zip(&document.artwork.layers).filter(|(_, own)| !own.shapes.is_empty())
        {
            parent(xml, "g", &layer(&own.name, index), |xml| {
                own.shapes.iter().try_for_each(|own| shape(xml, own, &mut curves))
            })?;
        }
        Ok(())
    })
}

fn layer(name: &str, index: usize) -> Attributes {
    let letters = name.replace(|own: char| !own.is_ascii_alphanumeric(), "_");
    let start = if letters.starts_with(char::is_alphabetic) { "" } else { "_" };
    vec![
        ("id", format!("{start}{letters}_{index}")),
        ("data-name", name.into()),
        ("inkscape:label", name.into()),
        ("inkscape:groupmode", "layer".into()),
    ]
}

fn picture<W: Write>(xml: &mut Writer<W>, document: &Document<'_>, jpeg: &[u8]) -> io::Result<()> {
    let paper = Shape::Polygon { corners: document.page().corners().into(), color: document.paper };
    shape(xml, &paper, &mut 0)?;
    let area = document.picture_area();
    let attributes = [
        ("x", area.min.x.to_string()),
        ("y", area.min.y.to_string()),
        ("width", area.size().x.to_string()),
        ("height", area.size().y.to_string()),
        ("preserveAspectRatio", "none".into()),
        ("xlink:href", format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(jpeg))),
    ];
    empty(xml, "image", &attributes)
}

/// `curves` counts the paths that text has been set along.
fn shape<W: Write>(xml: &mut Writer<W>, shape: &Shape, curves: &mut usize) -> io::Result<()> {
    match shape {
        Shape::Polygon { corners, color } => empty(
            xml,
            "path",
            &[vec![("d", path_through([&corners[..]]) + "Z")], fill(*color)].concat(),
        ),
        Shape::Disc { centre, radius, color } => {
            let place =
                vec![("cx", short(centre.x)), ("cy", short(centre.y)), ("r", short(*radius))];
            empty(xml, "circle", &[place, fill(*color)].concat())
        }
        Shape::Lines { lines, stroke: pen } => {
            let path =
                vec![("d", path_through(lines.iter().map(Vec::as_slice))), ("fill", "none".into())];
            empty(xml, "path", &[path, stroke(*pen)].concat())
        }
        Shape::Words(own) => words(xml, own, curves),
    }
}

fn words<W: Write>(xml: &mut Writer<W>, words: &Words, curves: &mut usize) -> io::Result<()> {
    let text = &words.text;
    let variations = text.variations().map(|(axis, value)| format!("\"{axis}\" {value}")).join(",");
    let mut attributes = vec![
        ("font-size", short(text.em)),
        ("font-weight", ((text.weight / 100.0).round() * 100.0).to_string()),
        ("style", format!("font-variation-settings:{variations};white-space:pre")),
    ];
    attributes.extend(fill(words.color));
    if words.halo[3] > 0 {
        attributes.extend(stroke(Stroke::solid(words.halo_width(), words.halo)));
        attributes.push(("paint-order", "stroke".into()));
    }
    match &words.course {
        Course::Straight(to_page) => {
            let terms = to_page.to_cols_array().map(|term| term.to_string());
            attributes.push(("transform", format!("matrix({})", terms.join(" "))));
            parent(xml, "text", &attributes, |xml| {
                text.lines.iter().try_for_each(|line| {
                    let place = [("x", "0".into()), ("y", short(line.base))];
                    text_element(xml, "tspan", &place, line.words.trim_end_matches('\n'))
                })
            })
        }
        Course::Curved(base) => {
            *curves += 1;
            // A letter that reaches past the end of its path is not drawn.
            let path =
                path_through([&[&base[..], &[crate::artwork::along(base, 1.5)]].concat()[..]]);
            let curve = [("id", format!("curve-{curves}")), ("d", path), ("fill", "none".into())];
            empty(xml, "path", &curve)?;
            let link = [("xlink:href", format!("#curve-{curves}"))];
            let all = String::from_iter(text.lines.iter().map(|line| line.words.as_str()));
            parent(xml, "text", &attributes, |xml| text_element(xml, "textPath", &link, &all))
        }
    }
}

fn fill(color: Color) -> Attributes {
    paint("fill", "fill-opacity", color)
}

fn stroke(stroke: Stroke) -> Attributes {
    let mut attributes = paint("stroke", "stroke-opacity", stroke.color);
    attributes.push(("stroke-width", short(stroke.width)));
    if stroke.is_round {
        attributes
            .extend([("stroke-linecap", "round".into()), ("stroke-linejoin", "round".into())]);
    }
    if stroke.is_dashed() {
        attributes.push(("stroke-dasharray", stroke.dash.map(short).join(" ")));
    }
    attributes
}

fn paint(
    name: &'static str,
    opacity: &'static str,
    [red, green, blue, alpha]: Color,
) -> Attributes {
    let mut attributes = vec![(name, format!("#{red:02x}{green:02x}{blue:02x}"))];
    attributes.extend((alpha < u8::MAX).then(|| (opacity, short(f32::from(alpha) / 255.0))));
    attributes
}

fn path_through<'a>(lines: impl IntoIterator<Item = &'a [Vec2]>) -> String {
    let mut path = String::new();
    for line in lines {
        for (index, point) in line.iter().enumerate() {
            _ = write!(
                path,
                "{}{} {}",
                if index == 0 { 'M' } else { 'L' },
                short(point.x),
                short(point.y)
            );
        }
    }
    path
}

/// A hundredth of a unit is far finer than any print.
fn short(value: f32) -> String {
    ((value * 100.0).round() / 100.0).to_string()
}

fn pairs<'a>(attributes: &'a [(&'static str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}

fn empty<W: Write>(
    xml: &mut Writer<W>,
    name: &str,
    attributes: &[(&'static str, String)],
) -> io::Result<()> {
    xml.create_element(name).with_attributes(pairs(attributes)).write_empty()?;
    xml.get_mut().write_all(b"\n")
}

fn text_element<W: Write>(
    xml: &mut Writer<W>,
    name: &str,
    attributes: &[(&'static str, String)],
    text: &str,
) -> io::Result<()> {
    let element = xml.create_element(name).with_attributes(pairs(attributes));
    element.write_text_content(BytesText::new(text)).map(drop)
}

fn parent<W: Write>(
    xml: &mut Writer<W>,
    name: &str,
    attributes: &[(&'static str, String)],
    children: impl FnOnce(&mut Writer<W>) -> io::Result<()>,
) -> io::Result<()> {
    xml.create_element(name).with_attributes(pairs(attributes)).write_inner_content(children)?;
    xml.get_mut().write_all(b"\n")
}
