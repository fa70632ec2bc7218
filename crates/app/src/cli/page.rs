//! The flags of `map`, and those that it shares with `render`. Each becomes a scene key.

use std::path::PathBuf;

use clap::Args;
use tarnfall_gpu::Extent;
use tarnfall_scene::keys::{
    BackgroundKey, ContourKey, Dpi, PageKeys, Paper, Positive, SceneKeys, StyleKey, UnitsKey,
};

use super::{InputArguments, values};

#[derive(Args)]
pub struct CaptionArguments {
    /// A heading, which also brings a scale bar, a north arrow and a legend
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// A line under the title
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    subtitle: Option<String>,
    /// Whose data it shows, in small type
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    credit: Option<String>,
}

impl CaptionArguments {
    pub fn lay_over(&self, keys: &mut PageKeys) {
        keys.title = self.title.clone().or(keys.title.take());
        keys.subtitle = self.subtitle.clone().or(keys.subtitle.take());
        keys.credit = self.credit.clone().or(keys.credit.take());
    }
}

#[derive(Args)]
#[command(next_help_heading = "Page")]
pub struct PageArguments {
    #[command(flatten)]
    captions: CaptionArguments,
    /// What is behind the land: a colour such as "#ffffff", or `transparent`
    #[arg(long, value_name = "COLOR")]
    background: Option<BackgroundKey>,
    /// Pixels to the inch, as the file states them [default: 300]
    #[arg(long, value_parser = values::numeric::<Dpi>, allow_hyphen_values = true)]
    dpi: Option<Dpi>,
    /// Such as A3, A4-portrait, letter, 500x700 in millimetres, or 24x36in
    #[arg(long, value_name = "SIZE")]
    paper: Option<Paper>,
    /// Measure in metres and kilometres, or in feet and miles
    #[arg(long, value_parser = values::choice::<UnitsKey>(), ignore_case = true)]
    units: Option<UnitsKey>,
    /// Add the heights along the overlaid track, its length and ascent, and marks of distance
    #[arg(long)]
    profile: bool,
}

impl PageArguments {
    pub fn lay_over(&self, keys: &mut PageKeys) {
        self.captions.lay_over(keys);
        keys.paper = self.paper.clone().or(keys.paper.take());
        keys.units = self.units.or(keys.units);
        keys.profile |= self.profile;
        (keys.background, keys.dpi) = (self.background.or(keys.background), self.dpi.or(keys.dpi));
    }
}

#[derive(Args)]
pub struct MapArguments {
    /// A .png, .jpg, .pdf or .svg sheet, or a .tif of the ground alone with its coordinates
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Pixels, up to 16384x16384; by default the land's own shape
    #[arg(long, value_name = "WxH", value_parser = values::picture_size)]
    pub size: Option<Extent>,
    /// Metres across a pixel
    #[arg(long, value_name = "METRES", value_parser = values::numeric::<Positive>, allow_hyphen_values = true, conflicts_with = "size")]
    resolution: Option<Positive>,
    /// Lengths on the ground to one on the paper, such as 25000 or 1:25000
    #[arg(long, value_name = "N", value_parser = values::scale, conflicts_with = "resolution")]
    scale: Option<Positive>,
    /// Draw meridians and parallels
    #[arg(long)]
    graticule: bool,
    /// The map's coordinate system, such as EPSG:32612; by default the input's
    #[arg(long, value_name = "SYSTEM")]
    crs: Option<String>,
    /// Tints and shading
    #[arg(long, value_parser = values::choice::<StyleKey>(), ignore_case = true)]
    style: Option<StyleKey>,
    /// Draw contours this far apart, or `auto`
    #[arg(long, value_name = "METRES", value_parser = values::contours, allow_hyphen_values = true)]
    contours: Option<ContourKey>,
    /// Write where each label is, as JSON
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
    #[command(flatten)]
    pub input: InputArguments,
    #[command(flatten)]
    page: PageArguments,
}

impl MapArguments {
    pub fn lay_over(&self, SceneKeys { map, page, .. }: &mut SceneKeys) {
        self.page.lay_over(page);
        map.scale = self.scale.or(map.scale.filter(|_| self.resolution.is_none()));
        map.graticule |= self.graticule;
        (map.style, map.contours) = (self.style.or(map.style), self.contours.or(map.contours));
        (map.crs, map.resolution) =
            (self.crs.clone().or(map.crs.take()), self.resolution.or(map.resolution));
    }
}
