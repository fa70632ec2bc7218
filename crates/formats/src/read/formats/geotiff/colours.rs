//! A TIFF's bands as sRGB and alpha.

use tiff::tags::Tag;

use super::chunks::{Decoder, Photometric, Tiff};
use super::mask::Mask;
use crate::raster::{Class, MOST_CLASSES, is_mask};
use crate::read::sample_layout::Number;
use crate::window::Window;
use crate::{Picture, Problem, limits};

/// White is at most `HEADROOM` times the level that this share of the samples lie under, so that a
/// glint or a cloud does not darken the rest.
const ORDINARY_SHARE: f64 = 0.98;
const HEADROOM: f32 = 1.25;
/// Of the samples that are sorted to find that level.
const MAX_PROBES: usize = 1 << 18;

/// All of it. A pixel is clear if it is masked, or if all its colours are `nodata`.
pub(super) fn picture(
    tiff: &Tiff,
    decoder: &mut Decoder,
    nodata: Option<f64>,
) -> Result<Picture, Problem> {
    let window = Window::whole(limits::picture_size(tiff.size.x, tiff.size.y)?);
    let (mask, nodata) = (Mask::inside(tiff)?, nodata.unwrap_or(f64::NAN));
    let is_bytes = tiff.layout.bits == 8 && tiff.photometric != Photometric::Palette;
    let mut alpha = match tiff.alpha_band {
        Some(band) => opacity(tiff, band)?,
        None => vec![u8::MAX; window.len()],
    };
    // Infrared is often tagged as alpha, and must not be mixed with what says where there is data.
    // Alone it is kept, since a texture may have anything there.
    let is_alone = is_bytes && mask.is_none() && nodata.is_nan();
    if !is_alone && !is_mask(alpha.iter().copied(), u8::MAX) {
        alpha.fill(u8::MAX);
    }
    if let Some(mask) = mask {
        mask.hide(window, &mut alpha, |level| *level = 0)?;
    }
    let mut classes = Vec::new();
    let mut pixels = match tiff.photometric {
        Photometric::Palette => looked_up(tiff, decoder, nodata, &mut classes)?,
        _ if is_bytes => rgb_bytes(tiff, window)?,
        _ => stretched(tiff, nodata as f32, &alpha)?,
    };
    for (pixel, alpha) in pixels.iter_mut().zip(alpha) {
        let is_void = is_bytes && pixel[..3].iter().all(|level| f64::from(*level) == nodata);
        pixel[3] = if is_void { 0 } else { pixel[3].min(alpha) };
        if tiff.photometric == Photometric::WhiteIsZero {
            pixel[..3].iter_mut().for_each(|level| *level = !*level);
        }
    }
    Ok(Picture { classes, ..Picture::new(tiff.size, pixels) })
}

/// Part of an 8-bit image, exactly as it is stored.
pub(super) fn bytes(tiff: &Tiff, window: Window) -> Result<Vec<[u8; 4]>, Problem> {
    let mut pixels = rgb_bytes(tiff, window)?;
    if let Some(band) = tiff.alpha_band {
        fill_channel(tiff, window, &mut pixels, band, 3)?;
    }
    Ok(pixels)
}

fn sources(tiff: &Tiff) -> [usize; 3] {
    if tiff.bands >= 3 { [0, 1, 2] } else { [0; 3] }
}

fn fill_channel(
    tiff: &Tiff,
    window: Window,
    pixels: &mut [[u8; 4]],
    band: usize,
    channel: usize,
) -> Result<(), Problem> {
    let levels = tiff.band(band, window, 0, |level| level as u8, &|_| {})?;
    pixels.iter_mut().zip(levels).for_each(|(pixel, level)| pixel[channel] = level);
    Ok(())
}

fn rgb_bytes(tiff: &Tiff, window: Window) -> Result<Vec<[u8; 4]>, Problem> {
    let mut pixels = vec![[u8::MAX; 4]; window.len()];
    for (channel, band) in sources(tiff).into_iter().enumerate() {
        fill_channel(tiff, window, &mut pixels, band, channel)?;
    }
    if tiff.photometric == Photometric::YCbCr {
        for pixel in &mut pixels {
            let (luma, blue, red) =
                (f32::from(pixel[0]), f32::from(pixel[1]) - 128.0, f32::from(pixel[2]) - 128.0);
            let rgb = [1.402 * red, -0.344_136 * blue - 0.714_136 * red, 1.772 * blue];
            pixel[..3].copy_from_slice(&rgb.map(|chroma| (luma + chroma + 0.5) as u8));
        }
    }
    Ok(pixels)
}

fn opacity(tiff: &Tiff, band: usize) -> Result<Vec<u8>, Problem> {
    let levels = tiff.band(band, Window::whole(tiff.size), 0, |level| level as u16, &|_| {})?;
    // Programs fill a wide band to any of these.
    let highest = levels.iter().copied().max().unwrap_or_default();
    let is_full = |full: &u16| *full == highest && (tiff.layout.bits != 8 || *full == 255);
    let usual = if tiff.layout.bits == 8 { 255 } else { u32::MAX };
    let full = [1, 255, 32_767, 65_535].into_iter().find(is_full).map_or(usual, u32::from);
    Ok(levels.into_iter().map(|level| (u32::from(level) * 255 / full) as u8).collect())
}

/// `classes` gets the values that it holds, if they are few.
fn looked_up(
    tiff: &Tiff,
    decoder: &mut Decoder,
    nodata: f64,
    classes: &mut Vec<Class>,
) -> Result<Vec<[u8; 4]>, Problem> {
    // All the reds, then the greens, then the blues, in 16 bits unless an old program wrote 8.
    let palette = decoder.get_tag_u16_vec(Tag::ColorMap)?;
    let shift = if palette.iter().all(|level| *level < 256) { 0 } else { 8 };
    let colour = |index: f64| {
        let level = |channel: usize| {
            let stored = palette.get(channel * (palette.len() / 3) + index as usize % 65_536);
            stored.map_or(0, |it| (it >> shift) as u8)
        };
        [level(0), level(1), level(2), if index == nodata { 0 } else { u8::MAX }]
    };
    let values = tiff.band(0, Window::whole(tiff.size), None, |it| Some(it as u16), &|_| {})?;
    let mut is_used = vec![false; 1 << 16];
    values.iter().flatten().for_each(|&value| is_used[usize::from(value)] = true);
    let used = (0..=u16::MAX).filter(|&value| is_used[usize::from(value)]);
    classes.extend(used.map(|value| Class { value, color: colour(value.into()), name: None }));
    classes.retain(|class| class.color[3] > 0);
    if classes.len() > MOST_CLASSES {
        classes.clear();
    }
    Ok(values.into_iter().map(|value| value.map_or([0; 4], |it| colour(it.into()))).collect())
}

/// Satellites fill only part of a wide range, so the brightest ordinary sample is made white.
fn stretched(tiff: &Tiff, nodata: f32, alpha: &[u8]) -> Result<Vec<[u8; 4]>, Problem> {
    let read =
        |band: usize| tiff.band(band, Window::whole(tiff.size), f32::NAN, |it| it as f32, &|_| {});
    let bands = sources(tiff).into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let colour = |index: usize| {
        let levels = [0, 1, 2].map(|channel| bands[channel][index]);
        let is_void = levels == [nodata; 3] || !levels.iter().all(|level| level.abs() < 1e30);
        (!is_void && alpha[index] > 0).then_some(levels)
    };
    let brightest = |index: usize| colour(index).map(|it| it.into_iter().fold(0.0, f32::max));
    let stride = alpha.len().div_ceil(MAX_PROBES) | 1;
    // An undeclared black margin says nothing of the exposure.
    let mut probes = Vec::from_iter(
        (0..alpha.len()).step_by(stride).filter_map(brightest).filter(|it| *it > 0.0),
    );
    probes.sort_by(f32::total_cmp);
    let ordinary =
        probes.get((probes.len() as f64 * ORDINARY_SHARE) as usize).copied().unwrap_or(1.0);
    let white = match (tiff.layout.number, tiff.layout.bits) {
        (Number::Unsigned, bits @ ..8) => ((1 << bits) - 1) as f32,
        _ => (0..alpha.len())
            .filter_map(brightest)
            .fold(0.0, f32::max)
            .min(HEADROOM * ordinary)
            .max(1.0),
    };
    let pixel = |index: usize| {
        let Some(levels) = colour(index) else { return [0; 4] };
        let [red, green, blue] = levels.map(|level| (level / white * 255.0 + 0.5) as u8);
        [red, green, blue, u8::MAX]
    };
    Ok((0..alpha.len()).map(pixel).collect())
}
