//! Sheet maps as pixels and as files. They need no GPU.

use std::path::Path;

use glam::UVec2;
use tarnfall_cartography::{LabelReport, unpremultiply};
use tarnfall_formats::{PictureSize, PrintFormat, write_print};
use tarnfall_render::{Background, Extent};
use tarnfall_scene::store::Outputs;
use tarnfall_scene::{Problem, Reporter, Scene, SheetMap, SheetUse, Stage};

use crate::{Error, Format, Image, document};

fn sheet<'a>(
    scene: &'a Scene,
    size: Option<Extent>,
    purpose: SheetUse,
    reporter: &dyn Reporter,
) -> Result<SheetMap<'a>, Error> {
    Ok(scene.sheet_map(size.map(|it| UVec2::new(it.width, it.height)), purpose, reporter)?)
}

fn is_transparent(scene: &Scene) -> bool {
    scene
        .draft()
        .keys
        .page
        .background
        .is_some_and(|background| background.0 == Background::Transparent)
}

/// The map of `scene` as a .png would hold it. See [`Scene::sheet_map`] for its size.
pub fn map_image(
    scene: &Scene,
    size: Option<Extent>,
    reporter: &dyn Reporter,
) -> Result<Image, Error> {
    let mut sheet = sheet(scene, size, SheetUse::Print, reporter)?.sheet;
    let mut pixels = Vec::from_iter(std::iter::from_fn(|| sheet.next_rows()).flatten());
    unpremultiply(&mut pixels);
    Ok(Image {
        size: Extent::new(sheet.size().x, sheet.size().y),
        pixels,
        is_transparent: is_transparent(scene),
    })
}

/// Writes it at `path`, which is among `outputs`, and returns the labels that it holds. A .tif has
/// the ground alone, edge to edge, with its coordinates.
pub fn write_map(
    scene: &Scene,
    size: Option<Extent>,
    path: &Path,
    outputs: &Outputs<'_>,
    reporter: &dyn Reporter,
) -> Result<LabelReport, Error> {
    let (format, page) = (Format::of_map(path)?, &scene.draft().keys.page);
    format.require_alpha(path, is_transparent(scene))?;
    let purpose = if format == Format::GeoTiff { SheetUse::Layer } else { SheetUse::Print };
    let SheetMap { mut sheet, place, print, .. } = sheet(scene, size, purpose, reporter)?;
    let is_document = format.is_document();
    let format = match format {
        Format::GeoTiff => PrintFormat::GeoTiff {
            place: place.as_ref(),
            credit: scene.draft().keys.terrain.stated_credit(),
        },
        Format::Jpeg => PrintFormat::Jpeg,
        _ if is_transparent(scene) => PrintFormat::ClearPng,
        _ => PrintFormat::Png,
    };
    let (size, mut done) = (PictureSize { width: sheet.size().x, height: sheet.size().y }, 0.0);
    let mut next_rows = || {
        reporter.progress(Stage::Rendering, done).continue_value().ok_or(Problem::Cancelled)?;
        let mut rows = if is_document { sheet.next_relief_rows() } else { sheet.next_rows() };
        rows.iter_mut().for_each(|rows| unpremultiply(rows));
        done += rows.as_ref().map_or(0, Vec::len) as f64
            / f64::from(size.width)
            / f64::from(size.height);
        Ok::<_, Error>(rows)
    };
    if is_document {
        let mut pixels = Vec::new();
        while let Some(rows) = next_rows()? {
            pixels.extend(rows);
        }
        let title = page.title.as_deref().unwrap_or_default();
        outputs
            .write(path, |path| document::write(path, &sheet.document(), &pixels, print, title))?;
    } else {
        outputs.write(path, |path| write_print(path, format, size, print.dpi(), next_rows))?;
    }
    scene.report_faults(reporter);
    Ok(sheet.labels().clone())
}
