//! Pictures that arrive a strip at a time, so that no size needs much memory.

use std::collections::VecDeque;
use std::io::Write;
use std::path::Path;

use exr::block::writer::ChunksWriter;
use exr::block::{UncompressedBlock, enumerate_ordered_header_block_indices};
use exr::meta::header::Header;
use exr::prelude::{ChannelDescription, Compression, LineOrder, SampleType};
use twox_hash::XxHash3_64;

use super::whole::{write_failed, write_whole};
use crate::{Error, Picture};

/// A picture's size, in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PictureSize {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

/// Writes an 8-bit sRGB PNG. `next_rows` gives whole rows from the top, then `None`.
pub fn write_png_rows<E: From<Error>>(
    path: &Path,
    size: PictureSize,
    mut next_rows: impl FnMut() -> Result<Option<Vec<[u8; 3]>>, E>,
) -> Result<(), E> {
    let failed = |error: png::EncodingError| write_failed(path, error);
    write_whole(path, |file| {
        let mut encoder = png::Encoder::new(file, size.width, size.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        // Dithered pixels barely shrink under a slower setting.
        encoder.set_compression(png::Compression::Fast);
        let mut image = encoder.write_header().map_err(failed)?;
        let mut stream = image.stream_writer_with_size(1 << 18).map_err(failed)?;
        while let Some(rows) = next_rows()? {
            stream.write_all(rows.as_flattened()).map_err(|error| write_failed(path, error))?;
        }
        stream.finish().map_err(failed)?;
        Ok(image.finish().map_err(failed)?)
    })
}

/// Writes an EXR with `f32` channels R, G and B. `next_rows` gives whole rows from the top.
pub fn write_exr_rows<E: From<Error>>(
    path: &Path,
    size: PictureSize,
    mut next_rows: impl FnMut() -> Result<Option<Vec<[f32; 3]>>, E>,
) -> Result<(), E> {
    let width = size.width as usize;
    let channels = ["B", "G", "R"].map(|name| ChannelDescription::named(name, SampleType::F32));
    let mut header =
        Header::new("".into(), (width, size.height as usize), channels.into_iter().collect())
            .with_encoding(
                Compression::ZIP16,
                exr::meta::BlockDescription::ScanLines,
                LineOrder::Increasing,
            );
    header.own_attributes.layer_name = None;
    write_whole(path, |file| {
        let mut interruption = None;
        let written =
            exr::block::write(file, [header].into_iter().collect(), true, |meta, chunks| {
                let mut compressor = chunks.sequential_blocks_compressor(&meta);
                let mut pending: VecDeque<[f32; 3]> = VecDeque::new();
                for (order, block) in enumerate_ordered_header_block_indices(&meta.headers) {
                    while pending.len() < block.pixel_size.area() {
                        let rows = next_rows().map_err(|error| interruption = Some(error));
                        pending.extend(rows.ok().flatten().ok_or(exr::error::Error::Aborted)?);
                    }
                    let mut filled = Ok(());
                    let lines =
                        UncompressedBlock::from_lines(&meta.headers[0].channels, block, |line| {
                            let first =
                                (line.location.position.y() - block.pixel_position.y()) * width;
                            let channel = 2 - line.location.channel;
                            if let Err(error) = line.write_samples(|x| pending[first + x][channel])
                            {
                                filled = Err(error);
                            }
                        });
                    filled?;
                    pending.drain(..block.pixel_size.area());
                    compressor.compress_block(order, lines)?;
                }
                Ok(())
            });
        interruption.map_or_else(|| Ok(written.map_err(|error| write_failed(path, error))?), Err)
    })
}

/// The keyword of the text by which a PNG that nobody has repainted is known.
pub(crate) const CHECKSUM: &str = "Tarnfall checksum";

pub(crate) fn checksum(picture: &Picture) -> String {
    format!("{:016x}", XxHash3_64::oneshot(picture.pixels.as_flattened()))
}

/// Writes a PNG with alpha, and a checksum for [`is_untouched_picture`](crate::is_untouched_picture).
pub fn write_picture(path: &Path, picture: &Picture) -> Result<(), Error> {
    write_whole(path, |file| {
        let mut encoder = png::Encoder::new(file, picture.width, picture.height);
        encoder.set_color(png::ColorType::Rgba);
        let marked = encoder.add_text_chunk(CHECKSUM.into(), checksum(picture));
        marked.map_err(|error| write_failed(path, error))?;
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(picture.pixels.as_flattened())?;
            writer.finish()
        });
        written.map_err(|error| write_failed(path, error))
    })
}

/// The bytes of a PNG, for another file to hold.
pub fn encode_png(picture: &crate::Picture, has_alpha: bool) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width, picture.height);
    let color = if has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb };
    encoder.set_color(color);
    encoder.set_compression(png::Compression::Fast);
    let levels = picture.pixels.iter().flat_map(|pixel| &pixel[..color.samples()]);
    let mut image = encoder.write_header()?;
    image.write_image_data(&Vec::from_iter(levels.copied()))?;
    image.finish()?;
    Ok(bytes)
}
