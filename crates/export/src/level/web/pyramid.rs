//! The tiles of every zoom. Each coarser one is made from the four under it, so the ground is read once.

use glam::UVec2;
use rayon::prelude::*;
use tarnfall_cartography::laid_over;
use tarnfall_formats::{Picture, PictureSize, encode_jpeg, encode_png};
use tarnfall_scene::{Problem, WebMap};

use crate::Result;

pub const HEIGHTS: &str = "terrain/{z}/{x}_{y}.png";
pub const COLORS: &str = "color/{z}/{x}_{y}.jpg";
const SIDE: u32 = WebMap::TILE;
/// Zooms over the finest whose files are made on all cores, and held until all are done.
const ZOOMS_AT_ONCE: u32 = 3;

/// A name and its bytes.
pub type File = (String, Vec<u8>);

pub struct Pyramid<'a> {
    pub map: &'a WebMap<'a>,
    /// Where there is no ground: in metres, and in sRGB.
    pub floor: f32,
    pub paper: [u8; 4],
}

#[derive(Clone, Copy)]
struct Address {
    zoom: u32,
    at: UVec2,
}

struct Tile {
    colors: Vec<[u8; 4]>,
    heights: Vec<f32>,
}

impl Address {
    fn named(self, template: &str) -> String {
        let parts = [("{z}", self.zoom), ("{x}", self.at.x), ("{y}", self.at.y)];
        parts
            .iter()
            .fold(template.into(), |name, (field, value)| name.replace(field, &value.to_string()))
    }

    /// Row by row.
    fn children(self) -> [Self; 4] {
        [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE]
            .map(|own| Self { zoom: self.zoom + 1, at: 2 * self.at + own })
    }
}

impl Pyramid<'_> {
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for zoom in 0..=self.map.zoom {
            let [first, last] = self.range(zoom);
            for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
                names.extend(
                    [HEIGHTS, COLORS]
                        .map(|template| Address { zoom, at: UVec2::new(x, y) }.named(template)),
                );
            }
        }
        names
    }

    /// Hands `put` every file, a few at a time.
    pub fn write(&self, put: &mut dyn FnMut(Vec<File>) -> Result<()>) -> Result<()> {
        self.streamed(Address { zoom: 0, at: UVec2::ZERO }, put).map(drop)
    }

    /// The first and the last tile.
    fn range(&self, zoom: u32) -> [UVec2; 2] {
        self.map.tiles.map(|tile| tile >> (self.map.zoom - zoom))
    }

    fn has(&self, address: Address) -> bool {
        let [first, last] = self.range(address.zoom);
        address.at.clamp(first, last) == address.at
    }

    fn streamed(
        &self,
        address: Address,
        put: &mut dyn FnMut(Vec<File>) -> Result<()>,
    ) -> Result<Option<Tile>> {
        let mut files = Vec::new();
        let tile = if address.zoom + ZOOMS_AT_ONCE >= self.map.zoom || !self.has(address) {
            self.built(address, &mut files)?
        } else {
            let children = address.children().into_iter().map(|child| self.streamed(child, put));
            let tile = self.merged(&children.collect::<Result<Vec<_>>>()?);
            files.extend(encoded(address, &tile)?);
            Some(tile)
        };
        put(files).map(|()| tile)
    }

    /// Adds its files, and those of all under it.
    fn built(&self, address: Address, files: &mut Vec<File>) -> Result<Option<Tile>> {
        if !self.has(address) {
            return Ok(None);
        }
        let tile = if address.zoom == self.map.zoom {
            self.drawn(address.at)
        } else {
            let child = |child: Address| {
                let mut files = Vec::new();
                Ok((self.built(child, &mut files)?, files))
            };
            let children: Vec<_> =
                address.children().into_par_iter().map(child).collect::<Result<_>>()?;
            let (tiles, own): (Vec<_>, Vec<_>) = children.into_iter().unzip();
            files.extend(own.into_iter().flatten());
            self.merged(&tiles)
        };
        files.extend(encoded(address, &tile)?);
        Ok(Some(tile))
    }

    fn drawn(&self, at: UVec2) -> Tile {
        let (mut colors, mut heights) =
            self.map.ground.block((at - self.map.tiles[0]) * SIDE, UVec2::splat(SIDE));
        colors.iter_mut().for_each(|color| *color = laid_over(*color, self.paper));
        heights.iter_mut().filter(|height| height.is_nan()).for_each(|height| *height = self.floor);
        Tile { colors, heights }
    }

    fn merged(&self, children: &[Option<Tile>]) -> Tile {
        let side = SIDE as usize;
        let pixel = |index: usize| {
            let (x, y) = (2 * (index % side), 2 * (index / side));
            let Some(child) = &children[y / side * 2 + x / side] else {
                return (self.paper, self.floor);
            };
            let four = [0, 1, side, side + 1].map(|offset| y % side * side + x % side + offset);
            let level = |channel: usize| {
                four.iter().map(|&at| u16::from(child.colors[at][channel])).sum::<u16>()
            };
            let height = four.iter().map(|&at| child.heights[at]).sum::<f32>() / 4.0;
            ([0, 1, 2, 3].map(|channel| ((level(channel) + 2) / 4) as u8), height)
        };
        let (colors, heights) = (0..side * side).map(pixel).unzip();
        Tile { colors, heights }
    }
}

fn encoded(address: Address, tile: &Tile) -> Result<[File; 2]> {
    // Terrarium counts 256ths of a metre from 32,768 m down. The last two bits would be noise that packs badly.
    let terrarium = |at: UVec2| {
        let height = f64::from(tile.heights[(at.y * SIDE + at.x) as usize]);
        let [_, red, green, blue] =
            ((((height + 32_768.0) * 64.0 + 0.5) as u32).min(0x3F_FFFF) << 2).to_be_bytes();
        [red, green, blue, u8::MAX]
    };
    let failed = |error: std::io::Error| Problem::Unsuited(error.to_string());
    let heights =
        encode_png(&Picture::from_fn(UVec2::splat(SIDE), terrarium), false).map_err(failed)?;
    let colors =
        encode_jpeg(PictureSize { width: SIDE, height: SIDE }, tile.colors.iter().copied())
            .map_err(failed)?;
    Ok([(address.named(HEIGHTS), heights), (address.named(COLORS), colors)])
}
