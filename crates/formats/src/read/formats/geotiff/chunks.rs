//! Finds a TIFF's strips or tiles, and checks what its header claims of them.

use std::io::BufReader;
use std::ops::Range;

use glam::UVec2;
use tarnfall_terrain::Grid;
use tiff::decoder::{ChunkType, Limits};
use tiff::tags::Tag;

use super::unpack::{Bookmarks, Compression};
use super::whole_chunks::Shape;
use crate::ByteOrder;
use crate::read::sample_layout::{Number, Predictor, SampleLayout};
use crate::read::store::Store;
use crate::{Problem, limits};

pub(super) type Decoder = tiff::decoder::Decoder<BufReader<Store>>;

/// In `NewSubfileType`: an overview or a mask.
const NOT_THE_IMAGE: u32 = 0b101;
const LERC_PARAMETERS: Tag = Tag::Unknown(50_674);
pub(super) const MAX_IMAGES: usize = 32;
const MAX_BANDS: usize = 64;
/// However long the file is: the offsets of eight million tiles.
const MAX_TAG_BYTES: u64 = 64 << 20;
/// One row of a strip or tile is held at once, so its width has a limit: twice a grid's, for padding.
const MAX_CHUNK_WIDTH: u32 = 2 * Grid::MAX_SIDE;
/// Of a chunk that can only be decoded whole: 4096² floats.
const MAX_WHOLE_CHUNK_BYTES: u64 = 64 << 20;

/// What the bands mean.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Photometric {
    Levels,
    WhiteIsZero,
    Rgb,
    Palette,
    YCbCr,
}

pub(super) struct Tiff {
    pub store: Store,
    pub size: UVec2,
    pub photometric: Photometric,
    pub bands: usize,
    pub alpha_band: Option<usize>,
    pub layout: SampleLayout,
    pub compression: Compression,
    /// Pixels in a strip or tile.
    pub chunk: UVec2,
    /// The bytes of each; empty for one that a sparse file leaves out.
    pub chunks: Vec<Range<u64>>,
    pub bookmarks: Bookmarks,
}

/// At the full-size image.
pub(super) fn open_decoder(store: &Store) -> Result<Decoder, Problem> {
    let length = store.length().min(MAX_TAG_BYTES) as usize;
    let mut allowance = Limits::default();
    // The crate sizes tag values, at 32 bytes each, and JPEG tiles by the first of these.
    allowance.decoding_buffer_size = length.saturating_mul(32).max(16 << 20);
    allowance.intermediate_buffer_size = length;
    allowance.ifd_value_size = length;
    let mut decoder = Decoder::new(BufReader::new(store.clone()))?.with_limits(allowance);
    for _ in 0..MAX_IMAGES {
        let kind: u32 = decoder.find_tag_unsigned(Tag::NewSubfileType)?.unwrap_or(0);
        if kind & NOT_THE_IMAGE == 0 || !decoder.more_images() {
            break;
        }
        decoder.next_image()?;
    }
    Ok(decoder)
}

fn first_of(decoder: &mut Decoder, tag: Tag, default: u16) -> Result<u16, Problem> {
    Ok(decoder
        .find_tag_unsigned_vec(tag)?
        .and_then(|values| values.first().copied())
        .unwrap_or(default))
}

fn sample_layout(
    decoder: &mut Decoder,
    bands: usize,
    order: ByteOrder,
) -> Result<SampleLayout, Problem> {
    let (bits, format) =
        (first_of(decoder, Tag::BitsPerSample, 1)?, first_of(decoder, Tag::SampleFormat, 1)?);
    let number = match (format, bits) {
        // Three bytes are stored in the file's order, and all other odd widths as a run of bits.
        (1 | 4, 1..=23 | 25..=32 | 64) if bands <= MAX_BANDS => Number::Unsigned,
        (2, 8 | 16 | 32 | 64) if bands <= MAX_BANDS => Number::Signed,
        (3, 16 | 32 | 64) if bands <= MAX_BANDS => Number::Float,
        _ => {
            return Err(Problem::NeedsGdal(format!(
                "its samples ({bands} a pixel, {bits} bits each) are not ones that Tarnfall reads"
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

impl Tiff {
    pub fn of(store: &Store, decoder: &mut Decoder) -> Result<Self, Problem> {
        let (width, height) = decoder.dimensions()?;
        let size = limits::file_size(width.into(), height.into())?;
        let bands = usize::from(first_of(decoder, Tag::SamplesPerPixel, 1)?);
        let order = match decoder.byte_order() {
            tiff::tags::ByteOrder::BigEndian => ByteOrder::Big,
            tiff::tags::ByteOrder::LittleEndian => ByteOrder::Little,
        };
        let code = first_of(decoder, Tag::Compression, 1)?;
        let refusal = || {
            Problem::NeedsGdal(format!(
                "its compression (number {code}) is not one that Tarnfall reads"
            ))
        };
        let lerc: Vec<u32> = decoder.find_tag_unsigned_vec(LERC_PARAMETERS)?.unwrap_or_default();
        let outer = lerc.get(1).map_or(0, |it| *it as usize);
        let has_alpha =
            matches!(first_of(decoder, Tag::ExtraSamples, 0)?, 1 | 2) && matches!(bands, 2 | 4);
        let [offsets, lengths] = match decoder.get_chunk_type() {
            ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
            ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
        };
        let stored = |(offset, length): (u64, u64)| {
            let end = offset.checked_add(length).filter(|&end| end <= store.length());
            Ok(offset..end.ok_or_else(|| Problem::damaged("its samples run past its end"))?)
        };
        let places =
            decoder.get_tag_u64_vec(offsets)?.into_iter().zip(decoder.get_tag_u64_vec(lengths)?);
        let tiff = Self {
            photometric: match (first_of(decoder, Tag::PhotometricInterpretation, 1)?, bands) {
                (0, _) => Photometric::WhiteIsZero,
                (2, 3..) => Photometric::Rgb,
                (3, _) => Photometric::Palette,
                (6, 3..) => Photometric::YCbCr,
                _ => Photometric::Levels,
            },
            alpha_band: has_alpha.then(|| bands - 1),
            layout: sample_layout(decoder, bands, order)?,
            compression: Compression::of_tag(code, outer).ok_or_else(refusal)?,
            chunk: decoder.chunk_dimensions().into(),
            chunks: places.map(stored).collect::<Result<_, Problem>>()?,
            store: store.clone(),
            bookmarks: Bookmarks::default(),
            size,
            bands,
        };
        tiff.check_claims()?;
        Ok(tiff)
    }

    /// Chunks across and down one band.
    pub fn chunk_counts(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.size[axis].div_ceil(self.chunk[axis]) as usize)
    }

    /// Without the padding below the image.
    pub fn rows_in(&self, chunk: usize) -> usize {
        let [across, down] = self.chunk_counts();
        self.chunk.y.min(self.size.y - (chunk / across % down) as u32 * self.chunk.y) as usize
    }

    pub fn shape(&self) -> Shape {
        Shape { size: self.chunk, layout: self.layout }
    }

    pub fn row_bytes(&self) -> usize {
        (self.chunk.x as usize * self.layout.channels * self.layout.bits).div_ceil(8)
    }

    fn check_claims(&self) -> Result<(), Problem> {
        let [across, down] = self.chunk_counts();
        if self.chunks.len() != across * down * (self.bands / self.layout.channels) {
            return Err(Problem::damaged("its strips or tiles do not cover it"));
        }
        if self.chunk.x > MAX_CHUNK_WIDTH.max(self.size.x) {
            return Err(Problem::damaged(format!("its tiles claim to be {} wide", self.chunk.x)));
        }
        let is_whole = matches!(self.compression, Compression::WebP | Compression::Lerc(_));
        if is_whole && self.shape().bytes() > MAX_WHOLE_CHUNK_BYTES {
            return Err(Problem::NeedsGdal(
                "its strips or tiles are over the limit of 64 MiB".into(),
            ));
        }
        for (index, chunk) in self.chunks.iter().enumerate().filter(|(_, chunk)| !chunk.is_empty())
        {
            limits::can_give(
                chunk.end - chunk.start,
                self.compression.best_ratio(),
                self.row_bytes() as u64 * self.rows_in(index) as u64,
            )?;
        }
        if self.chunks.iter().all(|chunk| chunk.is_empty()) {
            return Err(tarnfall_terrain::Error::NoValidSamples.into());
        }
        Ok(())
    }
}
