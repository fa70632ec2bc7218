//! Gathers the layers, blend maps and colour maps of an Ogre page, or of a folder of them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::UVec2;
use tarnfall_formats::{
    OgreLayer, OgreMap, OgrePage, is_ogre_page, is_picture, read_ogre_group, read_ogre_surface,
    texture_file_name,
};
use tarnfall_terrain::{BatchSizes, BlendMap, Placement};
use tarnfall_world::{ColorMap, Contents, Layer, LayerTexture};

use crate::{Error, Result};

/// Pixels on a side of a map over several pages. Finer ones are thinned to this.
const MAX_MOSAIC_SIDE: u32 = 4096;
const MAX_TEXTURE_BYTES: u64 = 256 << 20;

struct Placed {
    page: OgrePage,
    /// Pages from the north-west one.
    place: UVec2,
}

/// All of some pages but their heights.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct PageSurface {
    /// Their place, layers and colour map.
    pub contents: Contents,
    /// Those of the first page, if they are valid.
    pub batches: Option<BatchSizes>,
    /// Pages in the folder that are not named by a slot, and so were left out.
    pub unplaced_pages: usize,
}

/// `path` is a page, or a folder of them.
pub fn read_surface(path: &Path) -> Result<PageSurface> {
    let mut surface = PageSurface::default();
    let without_heights = |path: &Path, place: UVec2| {
        let mut page = read_ogre_surface(path)?;
        (page.normal_map, page.light_map, page.composite_map) = Default::default();
        Ok::<_, Error>(Placed { page, place })
    };
    let (pages, size, position, folder);
    if path.is_dir() {
        let group = read_ogre_group(path)?;
        let files = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
        // Opening a world other than through SQLite would drop this process's lock on it.
        let is_world =
            |file: &Path| file.extension().is_some_and(|own| own.eq_ignore_ascii_case("tarn"));
        let files = files.filter(|file| !is_world(file) && is_ogre_page(file));
        surface.unplaced_pages = files.count().saturating_sub(group.pages.len());
        pages = group
            .pages
            .iter()
            .map(|page| without_heights(&page.path, page.place))
            .collect::<Result<_>>()?;
        (size, position, folder) = (group.size, group.position, path.to_owned());
    } else {
        pages = vec![without_heights(path, UVec2::ZERO)?];
        (size, position, folder) = (UVec2::ONE, pages[0].page.position, path.with_file_name(""));
    }
    let Some(Placed { page: first, .. }) = pages.first() else { return Ok(surface) };
    surface.batches = BatchSizes::new(first.min_batch, first.max_batch).ok();
    let contents = &mut surface.contents;
    contents.placement = Placement { position, alignment: first.alignment };
    (contents.samplers, contents.elements) = (first.samplers.clone(), first.elements.clone());

    let mut kinds: Vec<&OgreLayer> = first.layers.iter().collect();
    for layer in pages.iter().flat_map(|page| &page.page.layers) {
        kinds.extend((!kinds.contains(&layer)).then_some(layer));
    }
    let mosaic = Mosaic::new(&pages, size, |page| page.blend_maps.first());
    for (index, kind) in kinds.iter().enumerate().take(tarnfall_landscape::Layers::MAX + 1) {
        let mut layer = Layer::default();
        layer.name =
            kind.textures.first().and_then(|name| stem(name)).unwrap_or(format!("layer {index}"));
        layer.world_size = kind.world_size;
        layer.textures = kind.textures.iter().map(|name| texture(&folder, name)).collect();
        if index > 0 {
            let weights = mosaic.pixels(0, |page, at| {
                share(page, &kinds, index, |map| mosaic.texel::<1>(map, at)[0])
            });
            layer.blend_map = Some(Arc::new(BlendMap::new(mosaic.size(), weights)?));
        }
        contents.layers.push(layer);
    }
    if pages.iter().any(|page| page.page.colour_map.is_some()) {
        let (mosaic, white) =
            (Mosaic::new(&pages, size, |page| page.colour_map.as_ref()), [u8::MAX; 4]);
        let pixels = mosaic.pixels(white, |page, at| {
            let color = page.colour_map.as_ref().map(|map| mosaic.texel::<3>(map, at));
            color.map_or(white, |[red, green, blue]| [red, green, blue, u8::MAX])
        });
        contents.color_map = Some(Arc::new(ColorMap { size: mosaic.size(), pixels }));
    }
    Ok(surface)
}

/// How much of `kinds[index]` must be painted over those before it to give the page's mix.
fn share(page: &OgrePage, kinds: &[&OgreLayer], index: usize, read: impl Fn(&OgreMap) -> u8) -> u8 {
    if page.layers.iter().zip(kinds).all(|(own, kind)| own == *kind) {
        return page
            .blend_maps
            .get(index - 1)
            .filter(|_| index < page.layers.len())
            .map_or(0, read);
    }
    let (mut left, mut own, mut up_to_own) = (1.0_f32, 0.0, 0.0);
    for (place, layer) in page.layers.iter().enumerate().rev() {
        let painted =
            place.checked_sub(1).map_or(255, |at| page.blend_maps.get(at).map_or(0, &read));
        let weight = left * f32::from(painted) / 255.0;
        let kind = kinds.iter().position(|kind| *kind == layer).unwrap_or_default();
        left -= weight;
        own += if kind == index { weight } else { 0.0 };
        up_to_own += if kind <= index { weight } else { 0.0 };
    }
    (255.0 * own / up_to_own + 0.5) as u8
}

fn stem(name: &str) -> Option<String> {
    Some(Path::new(texture_file_name(name)?).file_stem()?.to_string_lossy().into_owned())
}

fn texture(folder: &Path, name: &str) -> LayerTexture {
    let path = texture_file_name(name).map(|name| folder.join(name));
    let fits =
        |path: &_| fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() <= MAX_TEXTURE_BYTES);
    // A page may give the name of any file, and its textures go into worlds.
    let picture = |path: PathBuf| fs::read(&path).ok().filter(|bytes| is_picture(&path, bytes));
    let bytes = path.filter(fits).and_then(picture);
    LayerTexture { name: name.into(), bytes: bytes.map(Arc::from) }
}

/// One map over all the pages.
struct Mosaic<'a> {
    pages: &'a [Placed],
    count: UVec2,
    /// Pixels across each page.
    side: u32,
}

impl<'a> Mosaic<'a> {
    fn new(pages: &'a [Placed], count: UVec2, map: fn(&OgrePage) -> Option<&OgreMap>) -> Self {
        let finest = pages.iter().filter_map(|page| map(&page.page)).map(|map| map.side).max();
        let room = if pages.len() > 1 { MAX_MOSAIC_SIDE / count.max_element() } else { u32::MAX };
        Self { pages, count, side: finest.unwrap_or(1).min(room).max(1) }
    }

    fn size(&self) -> UVec2 {
        self.count * self.side
    }

    fn pixels<T: Copy>(&self, blank: T, pixel: impl Fn(&OgrePage, UVec2) -> T) -> Vec<T> {
        let size = self.size().as_usizevec2();
        let mut pixels = vec![blank; size.element_product()];
        for Placed { page, place } in self.pages {
            for within in (0..self.side).flat_map(|y| (0..self.side).map(move |x| UVec2::new(x, y)))
            {
                let at = (place * self.side + within).as_usizevec2();
                pixels[at.y * size.x + at.x] = pixel(page, within);
            }
        }
        pixels
    }

    fn texel<const BYTES: usize>(&self, map: &OgreMap, within: UVec2) -> [u8; BYTES] {
        let at = (within.as_u64vec2() * u64::from(map.side) / u64::from(self.side)).as_usizevec2();
        map.bytes.as_chunks().0.get(at.y * map.side as usize + at.x).copied().unwrap_or([0; BYTES])
    }
}
