//! A page as PDF or SVG: the relief as a picture, under lines and live text in named layers.

mod pdf;
mod pdf_fonts;
mod svg;

use std::io::{self, Write};

use glam::{UVec2, Vec2};

use crate::area::Area;
use crate::artwork::{Artwork, Color};

/// The name of the lowest layer.
const PICTURE_LAYER: &str = "Relief";

/// A page that lacks only its picture.
pub struct Document<'a> {
    pub(crate) artwork: &'a Artwork,
    /// Of the whole page, in pixels.
    pub(crate) size: UVec2,
    /// The top left pixel of the picture, and its size.
    pub(crate) picture: [UVec2; 2],
    pub(crate) paper: Color,
}

/// What a [`Document`] is written with.
pub struct DocumentParts<'a> {
    /// The picture, as a JPEG in RGB.
    pub jpeg: &'a [u8],
    /// Across and down the page.
    pub millimetres: Vec2,
    /// For a reader's window.
    pub title: &'a str,
}

impl Document<'_> {
    /// The top left pixel of the part of the page that is a picture, and its size.
    pub fn picture(&self) -> [UVec2; 2] {
        self.picture
    }

    /// Each layer is a group that a reader can hide. The fonts are embedded.
    pub fn write_pdf(&self, file: &mut impl Write, parts: &DocumentParts<'_>) -> io::Result<()> {
        file.write_all(&pdf::bytes(self, parts)?)
    }

    /// Each layer is a group, named as Inkscape and Illustrator name theirs. Inter is embedded.
    pub fn write_svg(&self, file: &mut impl Write, parts: &DocumentParts<'_>) -> io::Result<()> {
        svg::write(file, self, parts)
    }

    /// In units of the page.
    fn page(&self) -> Area {
        Area::at(Vec2::ZERO, self.size.as_vec2() / self.artwork.unit)
    }

    fn picture_area(&self) -> Area {
        let [corner, size] = self.picture.map(|pixels| pixels.as_vec2() / self.artwork.unit);
        Area::at(corner, size)
    }
}
