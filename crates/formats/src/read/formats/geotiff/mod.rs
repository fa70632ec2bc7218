//! TIFF and GeoTIFF: the full-size image, whatever overviews come with it.

mod bands;
mod chunks;
mod colours;
mod mask;
mod pyramid;
mod tags;
mod unpack;
mod whole_chunks;

pub(in crate::read) use mask::Mask;
pub use pyramid::{TiffBlock, TiffLevel, TiffPyramid};

use tiff::{TiffError, TiffFormatError};

use super::images;
use crate::read::description::Description;
use crate::read::options::{Encoding, ReadOptions};
use crate::read::reader::{
    Contents, Evidence, Reader, Reading, Request, Role, Samples, first_band_note,
};
use crate::read::sample_layout::Number;
use crate::read::store::Store;
use crate::{Picture, Problem};
use chunks::{Photometric, Tiff, open_decoder};

pub const READER: Reader = Reader {
    name: "GeoTIFF",
    extensions: &["tif", "tiff"],
    role: Role::Grid,
    sidecars: &[],
    recognise: |source, _| {
        let is_tiff =
            matches!(source.head[..], [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..]);
        is_tiff.then_some(Evidence::Signature)
    },
    open: |source, request| open(&source.store, request.options),
    picture: Some(|source, request| picture(&source.store, request)),
};

impl From<TiffError> for Problem {
    fn from(error: TiffError) -> Self {
        use tiff::tags::Tag::PhotometricInterpretation;
        match error {
            TiffError::UnsupportedError(what) => Self::NeedsGdal(what.to_string()),
            TiffError::FormatError(TiffFormatError::RequiredTagNotFound(
                PhotometricInterpretation,
            )) => Self::NeedsGdal("it does not say what its bands mean".into()),
            TiffError::LimitsExceeded => Self::damaged("a tag claims more data than the file has"),
            other => Self::damaged(other),
        }
    }
}

/// The heights of a TIFF.
struct Rows {
    tiff: Tiff,
    mask: Option<Mask>,
    encoding: Option<Encoding>,
}

pub(super) fn open(store: &Store, options: &ReadOptions) -> Result<Contents, Problem> {
    let mut decoder = open_decoder(store)?;
    let tiff = Tiff::of(store, &mut decoder)?;
    let (mut description, mask) = (tags::describe(&mut decoder)?, Mask::inside(&tiff)?);
    let (size, encoding, is_8_bit) = (tiff.size, options.encoding, tiff.layout.bits == 8);
    if encoding.is_some() {
        if tiff.bands < 3 || !is_8_bit {
            let refusal = "it is not 8-bit colour, so it has no --encoding; leave that out";
            return Err(Problem::Unsupported(refusal.into()));
        }
        // Its no-data is a level of each band, and no height.
        description = Description { metres_per_unit: Some(1.0), nodata: None, ..description };
    } else if is_8_bit && matches!(tiff.photometric, Photometric::Rgb | Photometric::YCbCr) {
        // Which channels count depends on every pixel.
        options.check_room(size, 6 * size.as_u64vec2().element_product())?;
        let pixels = colours::picture(&tiff, &mut decoder, description.nodata.take())?.pixels;
        let values = images::grey_levels(pixels.as_flattened(), 4, u8::MAX, &mut description.notes);
        return Ok(Contents::held(size, description, values));
    } else if tiff.bands > 1 && tiff.alpha_band.is_none() {
        description.notes.push(first_band_note(tiff.bands));
    }
    let seems_metric = description.nodata.is_some() || tiff.layout.number != Number::Unsigned;
    Ok(Contents { seems_metric, ..Contents::new(size, description, Rows { tiff, mask, encoding }) })
}

impl Samples for Rows {
    fn read(&mut self, reading: Reading<'_>) -> Result<Vec<f32>, Problem> {
        let (Self { tiff, mask, encoding }, Reading { window, levels, progress, .. }) =
            (self, reading);
        let convert = levels.converter(tiff.layout.number == Number::Float || encoding.is_some());
        let mut values = match encoding {
            Some(encoding) => {
                let pixels = colours::bytes(tiff, window)?.into_iter();
                pixels.map(|pixel| convert(encoding.metres(pixel).into())).collect()
            }
            None => tiff.band(0, window, f32::NAN, convert, progress)?,
        };
        if let Some(band) = tiff.alpha_band.filter(|_| encoding.is_none()) {
            mask::hide(tiff, band, window, &mut values, |value| *value = f32::NAN)?;
        }
        if let Some(mask) = mask {
            mask.hide(window, &mut values, |value| *value = f32::NAN)?;
        }
        Ok(values)
    }
}

pub(super) fn picture(
    store: &Store,
    request: &Request<'_>,
) -> Result<(Picture, Description), Problem> {
    let mut decoder = open_decoder(store)?;
    let (tiff, mut description) = (Tiff::of(store, &mut decoder)?, tags::describe(&mut decoder)?);
    if tiff.bands == 1 && tiff.layout.number == Number::Float {
        description
            .notes
            .push("it holds values, and not colours; --data shows those through a ramp".into());
    }
    let nodata = request.corrections.nodata.or(description.nodata);
    Ok((colours::picture(&tiff, &mut decoder, nodata)?, description))
}
