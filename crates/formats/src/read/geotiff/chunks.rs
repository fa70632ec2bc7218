//! Finds a TIFF's strips or tiles, and decodes them on all cores.

use std::io::Cursor;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::UVec2;
use rayon::prelude::*;
use tiff::decoder::{ChunkType, DecodingResult, Limits};
use tiff::tags::Tag;

use super::codec::{Compression, Number, Predictor, SampleLayout};
use crate::read::limits;
use crate::{ByteOrder, Problem, Progress};

pub(super) type Decoder<'a> = tiff::decoder::Decoder<Cursor<&'a [u8]>>;

/// In `NewSubfileType`: an overview or a mask.
const NOT_THE_IMAGE: u32 = 0b101;
const MASK: u16 = 0b100;
const MAX_IMAGES: usize = 32;
const MAX_BANDS: usize = 64;
const REWRITE: &str = "rewrite it with `gdal_translate -b 1 -ot Float32 -co COMPRESS=DEFLATE`";

/// What the bands mean.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Photometric {
    Levels,
    Rgb,
    Palette,
    YCbCr,
}

pub(super) struct Tiff<'a> {
    bytes: &'a [u8],
    pub decoder: Decoder<'a>,
    pub size: UVec2,
    pub photometric: Photometric,
    pub bands: usize,
    pub alpha_band: Option<usize>,
    pub layout: SampleLayout,
    compression: Compression,
    chunk: UVec2,
    /// Empty for a chunk that a sparse file leaves out.
    chunks: Vec<&'a [u8]>,
}

fn open_decoder(bytes: &[u8]) -> Result<Decoder<'_>, Problem> {
    let mut allowance = Limits::default();
    // The crate sizes tag values, at 32 bytes each, and JPEG tiles by the first of these.
    allowance.decoding_buffer_size = bytes.len().saturating_mul(32).max(16 << 20);
    allowance.intermediate_buffer_size = bytes.len();
    allowance.ifd_value_size = bytes.len();
    let mut decoder = Decoder::new(Cursor::new(bytes))?.with_limits(allowance);
    for _ in 0..MAX_IMAGES {
        let kind: u32 = decoder.find_tag_unsigned(Tag::NewSubfileType)?.unwrap_or(0);
        if kind & NOT_THE_IMAGE == 0 || !decoder.more_images() {
            break;
        }
        decoder.next_image()?;
    }
    Ok(decoder)
}

fn first_of(decoder: &mut Decoder<'_>, tag: Tag, default: u16) -> Result<u16, Problem> {
    Ok(decoder
        .find_tag_unsigned_vec(tag)?
        .and_then(|values| values.first().copied())
        .unwrap_or(default))
}

fn sample_layout(
    decoder: &mut Decoder<'_>,
    bands: usize,
    order: ByteOrder,
) -> Result<SampleLayout, Problem> {
    let (bits, format) =
        (first_of(decoder, Tag::BitsPerSample, 1)?, first_of(decoder, Tag::SampleFormat, 1)?);
    let number = match (format, bits) {
        (1 | 4, 1 | 8 | 16 | 32 | 64) if bands <= MAX_BANDS => Number::Unsigned,
        (2, 8 | 16 | 32 | 64) if bands <= MAX_BANDS => Number::Signed,
        (3, 16 | 32 | 64) if bands <= MAX_BANDS => Number::Float,
        _ => {
            return Err(Problem::Unsupported(format!(
                "its samples ({bands} a pixel, {bits} bits each) cannot be read; {REWRITE}"
            )));
        }
    };
    // As in libtiff, a predictor belongs to the compression that can use one.
    let can_predict = matches!(first_of(decoder, Tag::Compression, 1)?, 5 | 8 | 32_946 | 50_000);
    let predictor = match first_of(decoder, Tag::Predictor, 1)? {
        2 if can_predict => Predictor::Horizontal,
        3 if can_predict => Predictor::Float,
        _ => Predictor::None,
    };
    let channels = if first_of(decoder, Tag::PlanarConfiguration, 1)? == 2 { 1 } else { bands };
    Ok(SampleLayout { number, bits: usize::from(bits), channels, order, predictor })
}

impl<'a> Tiff<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Problem> {
        Self::of(bytes, open_decoder(bytes)?)
    }

    /// The full-size mask that GDAL may store after the image, in which 0 is no-data.
    pub fn mask(&self) -> Result<Option<Self>, Problem> {
        let mut decoder = open_decoder(self.bytes)?;
        for _ in 0..MAX_IMAGES {
            if !decoder.more_images() || decoder.next_image().is_err() {
                break;
            }
            if first_of(&mut decoder, Tag::NewSubfileType, 0)? == MASK
                && decoder.dimensions()? == self.size.into()
            {
                return Self::of(self.bytes, decoder).map(Some);
            }
        }
        Ok(None)
    }

    fn of(bytes: &'a [u8], mut decoder: Decoder<'a>) -> Result<Self, Problem> {
        let (width, height) = decoder.dimensions()?;
        let size = limits::picture_size(width, height)?;
        let bands = usize::from(first_of(&mut decoder, Tag::SamplesPerPixel, 1)?);
        let order = if bytes.starts_with(b"MM") { ByteOrder::Big } else { ByteOrder::Little };
        let code = first_of(&mut decoder, Tag::Compression, 1)?;
        let refusal = || {
            Problem::Unsupported(format!(
                "its compression (number {code}) cannot be read; {REWRITE}"
            ))
        };
        let has_alpha = matches!(first_of(&mut decoder, Tag::ExtraSamples, 0)?, 1 | 2)
            && matches!(bands, 2 | 4);
        let [offsets, lengths] = match decoder.get_chunk_type() {
            ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
            ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
        };
        let stored = |(offset, length): (u64, u64)| {
            let chunk = bytes.get(offset as usize..).and_then(|rest| rest.get(..length as usize));
            chunk.ok_or_else(|| Problem::damaged("its samples run past its end"))
        };
        let places =
            decoder.get_tag_u64_vec(offsets)?.into_iter().zip(decoder.get_tag_u64_vec(lengths)?);
        let tiff = Self {
            photometric: match (first_of(&mut decoder, Tag::PhotometricInterpretation, 1)?, bands) {
                (2, 3..) => Photometric::Rgb,
                (3, _) => Photometric::Palette,
                (6, 3..) => Photometric::YCbCr,
                _ => Photometric::Levels,
            },
            alpha_band: has_alpha.then(|| bands - 1),
            layout: sample_layout(&mut decoder, bands, order)?,
            compression: Compression::of_tag(code).ok_or_else(refusal)?,
            chunk: decoder.chunk_dimensions().into(),
            chunks: places.map(stored).collect::<Result<_, _>>()?,
            bytes,
            decoder,
            size,
            bands,
        };
        tiff.check_claims()?;
        Ok(tiff)
    }

    /// Chunks across and down one band.
    fn chunk_counts(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.size[axis].div_ceil(self.chunk[axis]) as usize)
    }

    fn row_bytes(&self) -> usize {
        (self.chunk.x as usize * self.layout.channels * self.layout.bits).div_ceil(8)
    }

    fn check_claims(&self) -> Result<(), Problem> {
        let [across, down] = self.chunk_counts();
        if self.chunks.len() != across * down * (self.bands / self.layout.channels) {
            return Err(Problem::damaged("its strips or tiles do not cover it"));
        }
        for (index, chunk) in self.chunks.iter().enumerate().filter(|(_, chunk)| !chunk.is_empty())
        {
            let rows =
                self.chunk.y.min(self.size.y - (index / across % down) as u32 * self.chunk.y);
            limits::can_hold(
                chunk.len() as u64,
                self.compression.best_ratio(),
                self.row_bytes() as u64 * u64::from(rows),
            )?;
        }
        if self.chunks.iter().all(|chunk| chunk.is_empty()) {
            return Err(tarnfall_terrain::Error::NoValidSamples.into());
        }
        Ok(())
    }

    /// One band, row by row. Chunks that a sparse file leaves out are `missing`.
    pub fn band<T: Copy + Default + Send + Sync>(
        &self,
        band: usize,
        missing: T,
        convert: impl Fn(f64) -> T + Sync,
        progress: Progress<'_>,
    ) -> Result<Vec<T>, Problem> {
        let ([across, down], width) = (self.chunk_counts(), self.size.x as usize);
        let (plane, channel) = (band / self.layout.channels, band % self.layout.channels);
        let mut values = vec![T::default(); width * self.size.y as usize];
        let done = AtomicUsize::new(0);
        let stripes =
            values.par_chunks_mut(self.chunk.y.min(self.size.y) as usize * width).enumerate();
        stripes.try_for_each_init(
            Scratch::default,
            |scratch, (stripe, rows)| -> Result<(), Problem> {
                for column in 0..across {
                    let index = (plane * down + stripe) * across + column;
                    let span = column * self.chunk.x as usize
                        ..width.min((column + 1) * self.chunk.x as usize);
                    let targets = rows.chunks_mut(width).map(|row| &mut row[span.clone()]);
                    if self.chunks[index].is_empty() {
                        targets.for_each(|row| row.fill(missing));
                        continue;
                    }
                    let row_bytes = self.unpack(
                        index,
                        UVec2::new(span.len() as u32, targets.len() as u32),
                        scratch,
                    )?;
                    for (target, row) in targets.zip(scratch.bytes.chunks_exact_mut(row_bytes)) {
                        self.layout.read_row(row, channel, target, &convert);
                    }
                }
                progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / down as f64);
                Ok(())
            },
        )?;
        Ok(values)
    }

    /// Unpacks at least the `used` pixels of a chunk, and returns the bytes in each row.
    fn unpack(
        &self,
        index: usize,
        used: UVec2,
        scratch: &mut Scratch<'a>,
    ) -> Result<usize, Problem> {
        if self.compression != Compression::Jpeg {
            let length = self.row_bytes() * used.y as usize;
            if scratch.bytes.len() != length {
                scratch.bytes = vec![0; length];
            }
            self.compression.unpack(self.chunks[index], &mut scratch.bytes)?;
            return Ok(self.row_bytes());
        }
        let decoder = match &mut scratch.jpeg_decoder {
            Some(decoder) => decoder,
            none => none.insert(open_decoder(self.bytes)?),
        };
        let row_bytes = used.x as usize * self.layout.channels;
        match decoder.read_chunk(index as u32)? {
            DecodingResult::U8(bytes)
                if self.layout.bits == 8 && bytes.len() >= row_bytes * used.y as usize =>
            {
                scratch.bytes = bytes
            }
            _ => {
                return Err(Problem::Unsupported(format!(
                    "its JPEG tiles cannot be read; {REWRITE}"
                )));
            }
        }
        Ok(row_bytes)
    }
}

#[derive(Default)]
struct Scratch<'a> {
    bytes: Vec<u8>,
    jpeg_decoder: Option<Decoder<'a>>,
}
