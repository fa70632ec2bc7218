use std::path::Path;

use crate::Error;

/// What a picture or a film is written as. Its name's extension decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `.png`, which can be transparent.
    Png,
    /// `.jpg` or `.jpeg`.
    Jpeg,
    /// `.exr`: linear light, with nothing drawn or written on it.
    Exr,
    /// `.tif` or `.tiff`, for a sheet map.
    GeoTiff,
    /// `.pdf`: the picture, under lines and live text in layers.
    Pdf,
    /// `.svg`, with the same.
    Svg,
    /// `.mp4`, in H.264.
    Mp4,
    /// `.webm`, in VP9, which can be transparent.
    WebM,
    /// `.gif`.
    Gif,
}

impl Format {
    /// That of a rendered picture or film at `path`.
    pub fn of_picture(path: &Path) -> Result<Self, Error> {
        let why = "a picture must end in .png, .jpg, .exr, .pdf or .svg, and a film in .mp4, .webm or .gif";
        Self::of(path)
            .filter(|it| *it != Self::GeoTiff)
            .ok_or(Error::Format { path: path.into(), why })
    }

    /// That of a sheet map at `path`.
    pub fn of_map(path: &Path) -> Result<Self, Error> {
        let why = "a map must end in .png, .jpg, .tif, .pdf or .svg";
        let is_sheet =
            |it: &Self| matches!(it, Self::Png | Self::Jpeg | Self::GeoTiff) || it.is_document();
        Self::of(path).filter(is_sheet).ok_or(Error::Format { path: path.into(), why })
    }

    /// Whether it moves.
    pub fn is_film(self) -> bool {
        matches!(self, Self::Mp4 | Self::WebM | Self::Gif)
    }

    /// Whether it keeps lines and text apart from the picture.
    pub fn is_document(self) -> bool {
        matches!(self, Self::Pdf | Self::Svg)
    }

    /// Fails if the file at `path` must be transparent, and this format cannot be.
    pub(crate) fn require_alpha(self, path: &Path, is_transparent: bool) -> Result<(), Error> {
        let why =
            "this format cannot be transparent; use .png or .webm, or give the background a colour";
        let has_alpha = matches!(self, Self::Png | Self::GeoTiff | Self::WebM);
        (has_alpha || !is_transparent).then_some(()).ok_or(Error::Format { path: path.into(), why })
    }

    pub(crate) fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "png" => Self::Png,
            "jpg" | "jpeg" => Self::Jpeg,
            "exr" => Self::Exr,
            "tif" | "tiff" => Self::GeoTiff,
            "pdf" => Self::Pdf,
            "svg" => Self::Svg,
            "mp4" => Self::Mp4,
            "webm" => Self::WebM,
            "gif" => Self::Gif,
            _ => return None,
        })
    }
}
