//! Writes a terrain as Ogre pages, with its layers, and their textures beside them.

mod area;
mod coloring;
mod palette;
mod textures;

use std::fs;
use std::path::{Path, PathBuf};

use tarnfall_formats::{OgreMap, OgrePiece, fit_ogre_pages, ogre_page_name, write_ogre_page};
use tarnfall_terrain::{Heightfield, Surface};

use area::Area;
use coloring::Coloring;
use palette::Palette;
use textures::Textures;

use super::{Format, Samples};
use crate::{Exported, Result};
use tarnfall_scene::Feature::*;
use tarnfall_scene::Problem;
use tarnfall_scene::Scene;
use tarnfall_scene::keys::{LayersKeys, MaterialKeys};
use tarnfall_scene::store::Outputs;
use tarnfall_scene::{Reporter, Stage};

/// Of the pages' heights, which may be resampled to more, and their deltas.
const BYTES_PER_SAMPLE: u64 = 16;
/// Ogre's standard material runs out of samplers past this, once it has its light and colour maps.
const MOST_LAYERS: usize = 5;

pub const PAGES: Format = Format {
    extensions: &["dat"],
    description: "Ogre page",
    samples: Samples::Other,
    holds: &[Roads, Farmland, ColorMap, Material, Paint, Placement, Title],
    write: |job| {
        let scene = job.source.scene()?;
        let field = job.source.heights(BYTES_PER_SAMPLE)?.into_clipped();
        write(job.path, scene, &field, job.options.force, job.source.reporter())
            .map(Exported::Pages)
    },
};

/// Returns the pages' names. They and their textures appear together, or not at all.
fn write(
    output: &Path,
    scene: &Scene,
    field: &Heightfield,
    force: bool,
    reporter: &dyn Reporter,
) -> Result<Vec<PathBuf>> {
    let mut fit =
        fit_ogre_pages(field, scene.placement()).map_err(|error| error.in_file(output))?;
    fit.notes.iter().for_each(|note| reporter.note(note));
    let stem = output.file_stem().unwrap_or_default().to_string_lossy();
    let name = |piece: &OgrePiece| output.with_file_name(ogre_page_name(&stem, piece.slot));
    let pages = match &fit.pieces[..] {
        [_] => vec![output.to_owned()],
        pieces => pieces.iter().map(name).collect(),
    };
    let look = PageLook::of(scene, output, reporter);
    let names = pages.iter().chain(look.textures.files.iter().map(|file| &file.path)).cloned();
    let outputs = scene.blueprint().plan_outputs(names, reporter)?;
    scene.admitted_files(reporter)?;
    look.textures.spare_repainted(force)?;
    let older = older_pages(output, &stem, &pages, &outputs, force)?;

    let mut staged = Vec::new();
    for (index, (piece, name)) in fit.pieces.iter_mut().zip(&pages).enumerate() {
        Stage::Writing.reach(reporter, index as f64 / pages.len() as f64)?;
        look.dress(piece, &Area::of(piece, &field.grid()));
        staged.push(outputs.stage(name, |path| write_ogre_page(path, &piece.page))?);
    }
    for file in &look.textures.files {
        staged.push(outputs.stage(&file.path, |path| file.write(path))?);
    }
    outputs.commit(staged, &older)?;
    if !look.is_from_pages {
        reporter.note(&format!("the layers' textures are beside it, as {stem}-layer*.png"));
    }
    Ok(pages)
}

/// The pages of the same name that `pages` do not replace, and that would mix with them. They go
/// with the rest of their set, but a set that is not being replaced stays unless it is forced.
fn older_pages(
    output: &Path,
    stem: &str,
    pages: &[PathBuf],
    outputs: &Outputs<'_>,
    force: bool,
) -> Result<Vec<PathBuf>> {
    let is_of_set = |name: &String| {
        let slot =
            name.strip_prefix(stem).and_then(|it| it.strip_prefix('_')?.strip_suffix(".dat"));
        slot.is_some_and(|slot| {
            slot.len() == 8 && slot.bytes().all(|digit| digit.is_ascii_hexdigit())
        })
    };
    let entries =
        fs::read_dir(output.with_file_name(".")).map_err(|error| Problem::io(output, error))?;
    let names = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    let (replaced, mut older): (Vec<_>, Vec<_>) = names
        .filter(is_of_set)
        .map(|it| output.with_file_name(it))
        .partition(|it| pages.contains(it));
    older.sort();
    match older.first() {
        Some(page) if outputs.is_input(page) && pages == [output] => Ok(Vec::new()),
        Some(page) if outputs.is_input(page) => Err(Problem::ReplacesInput(page.clone())),
        Some(page) if replaced.is_empty() && !force => {
            let what = "this page of an older set would mix with the new one";
            Err(Problem::ReplacesWork { path: page.clone(), what })
        }
        _ => Ok(older),
    }
}

/// All that pages hold besides heights.
struct PageLook<'a> {
    scene: &'a Scene,
    /// Then its layers go out as they came in.
    is_from_pages: bool,
    /// `None` if the blend maps do too, or if there are no layers.
    palette: Option<Palette<'a>>,
    /// `None` if the colour map does too.
    coloring: Option<Coloring>,
    textures: Textures<'a>,
}

impl<'a> PageLook<'a> {
    fn of(scene: &'a Scene, output: &'a Path, reporter: &dyn Reporter) -> Self {
        let (landscape, stored) = (scene.landscape(), scene.input_contents());
        let keys = match scene.draft().keys.material.clone().unwrap_or_default() {
            MaterialKeys::Layers(keys) => Some(keys),
            _ => None,
        };
        let keys = keys.filter(|it| it.layers.is_empty() && !stored.layers.is_empty());
        let is_untinted = |it: &LayersKeys| it.color_map.is_none() && it.tint.is_none();
        let keeps_color =
            keys.as_ref().is_some_and(is_untinted) && landscape.paint.color.is_empty();
        let (is_from_pages, coloring) =
            (keys.is_some(), (!keeps_color).then(|| Coloring::of(landscape)));
        let has_white = coloring == Some(Coloring::Any);
        let most = if is_from_pages { usize::MAX } else { MOST_LAYERS - usize::from(has_white) };
        let layers = landscape
            .material
            .layers()
            .filter(|_| !is_from_pages || has_white || !landscape.paint.layers.is_empty());
        let palette = layers.map(|layers| Palette::new(layers, landscape, most, reporter));

        let mut textures = Textures::beside(output);
        match is_from_pages {
            true => stored
                .layers
                .iter()
                .take(layers.map_or(most, |it| it.layers.len()))
                .for_each(|it| textures.keep(it)),
            false => palette.iter().flat_map(Palette::kept_layers).for_each(|it| textures.add(it)),
        }
        if has_white {
            textures.add_white();
        }
        Self { scene, is_from_pages, palette, coloring, textures }
    }

    fn dress(&self, OgrePiece { page, .. }: &mut OgrePiece, area: &Area) {
        let landscape = self.scene.landscape();
        let stored = self.scene.input_contents();
        let side = Coloring::blend_side(page.side);
        page.blend_maps = match &self.palette {
            Some(palette) => {
                let shares = area.derive(side, area.level(side).max(0), |it| palette.shares(it));
                shares.into_iter().skip(1).map(|bytes| OgreMap { side, bytes }).collect()
            }
            None if self.is_from_pages => {
                let maps = stored.layers.iter().skip(1).filter_map(|it| it.blend_map.as_ref());
                maps.map(|map| area.cut(map.size(), |at| [map.weights()[at]])).collect()
            }
            None => Vec::new(),
        };
        page.colour_map = match self.coloring {
            None => (stored.color_map.as_ref()).map(|map| {
                area.cut(map.size, |at| [0, 1, 2].map(|channel| map.pixels[at][channel]))
            }),
            Some(Coloring::Nothing) => None,
            Some(coloring) => {
                let [white, color] = coloring.maps(landscape, area, page.side);
                page.blend_maps
                    .extend((coloring == Coloring::Any && self.palette.is_some()).then_some(white));
                Some(color)
            }
        };
        if self.is_from_pages {
            (page.samplers, page.elements) = (stored.samplers.clone(), stored.elements.clone());
        }
        page.layers =
            self.textures.layers.iter().take(page.blend_maps.len() + 1).cloned().collect();
        if !page.samplers.is_empty() {
            // The white layer must have as many textures as the page's own.
            page.layers
                .iter_mut()
                .for_each(|layer| layer.textures.resize(page.samplers.len(), String::new()));
        }
        if let Some(batches) = self.scene.input_batch_sizes() {
            page.max_batch = batches.largest().min(page.side).min(129);
            page.min_batch = batches.smallest().min(page.max_batch);
        }
    }
}
