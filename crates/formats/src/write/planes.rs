//! Images that are handed their rows, so that one pass over the ground can fill many.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::whole::write_failed;
use super::{Pending, PictureSize};
use crate::Error;

/// What a pixel of a [`PlaneWriter`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlaneFormat {
    /// A PNG of one byte.
    Grey,
    /// A PNG of two, the higher first.
    Grey16,
    /// A PNG of three.
    Rgb,
    /// A PNG of four.
    Rgba,
    /// Any bytes, with no header.
    Raw,
}

/// An image that is being written from the top down.
pub struct PlaneWriter {
    name: PathBuf,
    pending: Pending,
    sink: Sink,
}

/// The chunk that ends every PNG.
const PNG_END: [u8; 12] = *b"\0\0\0\0IEND\xAE\x42\x60\x82";

enum Sink {
    Png(Box<png::StreamWriter<'static, File>>),
    Raw(BufWriter<File>),
}

impl PlaneWriter {
    /// Begins the file that will stand at `path`.
    pub fn new(path: &Path, format: PlaneFormat, size: PictureSize) -> Result<Self, Error> {
        use png::{BitDepth::*, ColorType::*};
        let pending = Pending::new(path)?;
        let file = File::options().write(true).open(pending.path());
        let (file, name) = (file.map_err(|error| write_failed(path, error))?, path.to_owned());
        let (color, depth) = match format {
            PlaneFormat::Raw => {
                return Ok(Self { name, pending, sink: Sink::Raw(BufWriter::new(file)) });
            }
            PlaneFormat::Grey => (Grayscale, Eight),
            PlaneFormat::Grey16 => (Grayscale, Sixteen),
            PlaneFormat::Rgb => (Rgb, Eight),
            PlaneFormat::Rgba => (Rgba, Eight),
        };
        let mut encoder = png::Encoder::new(file, size.width, size.height);
        encoder.set_color(color);
        encoder.set_depth(depth);
        encoder.set_compression(png::Compression::Fast);
        let stream = encoder.write_header().and_then(|it| it.into_stream_writer_with_size(1 << 17));
        let sink = Sink::Png(stream.map_err(|error| write_failed(path, error))?.into());
        Ok(Self { name, pending, sink })
    }

    /// Adds pixels after the last.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let written = match &mut self.sink {
            Sink::Png(stream) => stream.write_all(bytes),
            Sink::Raw(file) => file.write_all(bytes),
        };
        written.map_err(|error| write_failed(&self.name, error))
    }

    /// The file, whole and ready to be put in its place.
    pub fn finish(self) -> Result<Pending, Error> {
        match self.sink {
            Sink::Png(stream) => {
                stream.finish().map_err(|error| write_failed(&self.name, error))?;
                require_end(self.pending.path())
                    .map_err(|error| write_failed(&self.name, error))?;
            }
            Sink::Raw(mut file) => file.flush().map_err(|error| write_failed(&self.name, error))?,
        }
        Ok(self.pending)
    }
}

/// An encoder that owns its file writes the last chunks as it is dropped, and keeps any error to itself.
fn require_end(path: &Path) -> io::Result<()> {
    let mut file = File::open(path)?;
    let mut end = [0; PNG_END.len()];
    file.seek(SeekFrom::End(-(end.len() as i64)))?;
    file.read_exact(&mut end)?;
    if end == PNG_END { Ok(()) } else { Err(io::Error::other("its end could not be written")) }
}
