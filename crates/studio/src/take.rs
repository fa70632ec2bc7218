//! One picture, from its frame to its file, a strip at a time.

use std::path::Path;

use tarnfall_cartography::{LabelReport, Lens, Lettering, unpremultiply};
use tarnfall_formats::{PictureSize, PrintFormat, write_exr_rows, write_print};
use tarnfall_gpu::Queue;
use tarnfall_render::{Background, Extent, Frame, PanoramicStill, Renderer, Still, StillStats};

use tarnfall_scene::keys::PrintSize;

use crate::{Error, Format, document};

/// A finished picture.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// Pixels across and down.
    pub size: Extent,
    /// sRGB with a plain alpha, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
    /// Whether its background is transparent. Otherwise every alpha is 255.
    pub is_transparent: bool,
}

/// A frame and its lettering, ready to be drawn.
pub struct Take {
    pub(crate) frame: Frame,
    pub(crate) size: Extent,
    pub(crate) lens: Lens,
    pub(crate) lettering: Option<Lettering>,
    pub(crate) print: PrintSize,
    pub(crate) title: String,
}

/// Hears of each so many pixels that are done, and may stop the work.
pub type Count<'a> = &'a mut dyn FnMut(usize) -> Result<(), Error>;

/// A take that is being drawn.
pub struct FinishedRows<'a> {
    take: &'a Take,
    rows: Rows<'a>,
    next_row: u32,
}

enum Rows<'a> {
    Flat(Box<Still<'a>>),
    Equirectangular(Box<PanoramicStill<'a>>),
}

impl Take {
    /// Which are drawn, and which found no room.
    pub fn labels(&self) -> LabelReport {
        self.lettering.as_ref().map(|lettering| lettering.labels().clone()).unwrap_or_default()
    }

    /// Draws it as a .png, .jpg or .exr, with a `renderer` that has its scene's landscape.
    pub fn write(
        &self,
        renderer: &mut Renderer,
        queue: &mut Queue,
        path: &Path,
    ) -> Result<(), Error> {
        self.finish(renderer, queue)?.write(path, &mut |_| Ok(()))
    }

    pub(crate) fn is_transparent(&self) -> bool {
        self.frame.settings.background == Background::Transparent
    }

    pub(crate) fn finish<'a>(
        &'a self,
        renderer: &'a mut Renderer,
        queue: &'a mut Queue,
    ) -> Result<FinishedRows<'a>, Error> {
        let rows = match self.lens {
            Lens::Perspective => Rows::Flat(renderer.still(queue, &self.frame, self.size)?.into()),
            Lens::Panoramic => {
                Rows::Equirectangular(renderer.panorama(queue, &self.frame, self.size)?.into())
            }
        };
        Ok(FinishedRows { take: self, rows, next_row: 0 })
    }
}

impl Image {
    pub(crate) fn write(self, path: &Path, dpi: u16) -> Result<(), Error> {
        let size = PictureSize { width: self.size.width, height: self.size.height };
        let mut rows = Some(self.pixels);
        write_print(path, print_format(path, self.is_transparent)?, size, dpi, || Ok(rows.take()))
    }
}

fn print_format(path: &Path, is_transparent: bool) -> Result<PrintFormat<'static>, Error> {
    match Format::of_picture(path)? {
        Format::Png if is_transparent => Ok(PrintFormat::ClearPng),
        Format::Png => Ok(PrintFormat::Png),
        Format::Jpeg => Ok(PrintFormat::Jpeg),
        _ => Err(Error::Format {
            path: path.into(),
            why: "one picture must end in .png, .jpg or .exr",
        }),
    }
}

impl FinishedRows<'_> {
    pub fn stats(&self) -> &StillStats {
        match &self.rows {
            Rows::Flat(still) => still.stats(),
            Rows::Equirectangular(still) => still.stats(),
        }
    }

    pub fn next_rows(&mut self, count: Count<'_>) -> Result<Option<Vec<[u8; 4]>>, Error> {
        let Some(mut rows) = self.next_unlettered()? else { return Ok(None) };
        self.take.lettering.iter().for_each(|it| it.paint(&mut rows, self.next_row));
        self.next_row += (rows.len() / self.take.size.width as usize) as u32;
        unpremultiply(&mut rows);
        count(rows.len()).map(|()| Some(rows))
    }

    pub fn image(&mut self, count: Count<'_>) -> Result<Image, Error> {
        let mut pixels = Vec::new();
        while let Some(rows) = self.next_rows(count)? {
            pixels.extend(rows);
        }
        Ok(Image { size: self.take.size, pixels, is_transparent: self.take.is_transparent() })
    }

    pub fn write(&mut self, path: &Path, count: Count<'_>) -> Result<(), Error> {
        let (take, format) = (self.take, Format::of_picture(path)?);
        let size = PictureSize { width: take.size.width, height: take.size.height };
        format.require_alpha(path, take.is_transparent())?;
        if format == Format::Exr {
            return write_exr_rows(path, size, || self.next_linear(count));
        }
        if let Some(lettering) = take.lettering.as_ref().filter(|_| format.is_document()) {
            let mut pixels = Vec::new();
            while let Some(rows) = self.next_unlettered()? {
                count(rows.len())?;
                pixels.extend(rows);
            }
            return document::write(path, &lettering.document(), &pixels, take.print, &take.title);
        }
        write_print(
            path,
            print_format(path, take.is_transparent())?,
            size,
            take.print.dpi(),
            || self.next_rows(count),
        )
    }

    fn next_unlettered(&mut self) -> Result<Option<Vec<[u8; 4]>>, Error> {
        Ok(match &mut self.rows {
            Rows::Flat(still) => still.next_srgba()?,
            Rows::Equirectangular(still) => still.next_srgba()?,
        })
    }

    fn next_linear(&mut self, count: Count<'_>) -> Result<Option<Vec<[f32; 3]>>, Error> {
        let rows = match &mut self.rows {
            Rows::Flat(still) => still.next_linear()?,
            Rows::Equirectangular(still) => still.next_linear()?,
        };
        count(rows.as_ref().map_or(0, Vec::len)).map(|()| rows)
    }
}
