//! Each raster that is fetched, and the tiles that it is made of.

use glam::DVec2;
use tarnfall_scene::{Reporter, Stage};

use crate::client::{Client, without_password};
use crate::place::Region;
use crate::remote::Library;
use crate::sources::{HEIGHTS_30, HEIGHTS_90, IMAGERY, LAND_COVER, Source};
use crate::tile::{Square, Tile};
use crate::{Error, Result};

/// Degrees between the rows of a backdrop, at least: about 120 m.
const BACKDROP_STEP: f64 = 4.0 / 3600.0;
/// Degrees by which what lies on the ground reaches past it: more than a cell of 90 m at any latitude.
const OVERLAP: f64 = 0.003;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Heights,
    Backdrop,
    LandCover,
    Imagery,
}

pub struct Layer {
    pub kind: Kind,
    pub region: Region,
    /// Degrees between its rows, at least.
    pub least_step: f64,
    /// Each with its tile, if any source has one.
    pub squares: Vec<(Square, Option<Tile>)>,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Heights, Self::Backdrop, Self::LandCover, Self::Imagery];

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Heights => "heights.tif",
            Self::Backdrop => "backdrop.tif",
            Self::LandCover => "land-cover.tif",
            Self::Imagery => "imagery.tif",
        }
    }

    pub fn bands(self) -> usize {
        if self == Self::Imagery { 3 } else { 1 }
    }

    pub fn is_ground(self) -> bool {
        matches!(self, Self::Heights | Self::Backdrop)
    }

    /// From the best to the worst.
    fn sources(self) -> Vec<&'static Source> {
        match self {
            Self::Heights | Self::Backdrop => vec![&HEIGHTS_30, &HEIGHTS_90],
            Self::LandCover => vec![&LAND_COVER],
            Self::Imagery => vec![&IMAGERY],
        }
    }

    /// Rows that are worth having along the longer side.
    fn most_rows(self) -> f64 {
        match self {
            Self::Heights | Self::Imagery => 4096.0,
            Self::Backdrop | Self::LandCover => 2048.0,
        }
    }
}

impl Layer {
    /// Reads the directories of its files.
    pub fn find(
        kind: Kind,
        region: Region,
        library: &Library<'_>,
        reporter: &dyn Reporter,
    ) -> Result<Self> {
        let region = if kind.is_ground() { region } else { region.grown(DVec2::splat(OVERLAP)) };
        let side = region.metres().max_element() / tarnfall_scene::Extent::METRES_PER_DEGREE;
        let floor = if kind == Kind::Backdrop { BACKDROP_STEP } else { 0.0 };
        let least_step = (side / kind.most_rows()).max(floor);
        let sources = kind.sources();
        let squares =
            library.client.for_each(&Square::over(region, sources[0].tile_size), |&square| {
                Stage::Downloading.reach(reporter, 0.0)?;
                Ok((square, Tile::find(square, &sources, region, least_step, library)?))
            })?;
        Ok(Self { kind, region, least_step, squares })
    }

    pub fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.squares.iter().filter_map(|(_, tile)| tile.as_ref())
    }

    /// The squares that no source has.
    pub fn gaps(&self) -> impl Iterator<Item = Square> {
        self.squares.iter().filter(|(_, tile)| tile.is_none()).map(|(square, _)| *square)
    }

    /// Call it only once all has gone well, so that a server that denies everything leaves no trace.
    pub fn remember_gaps(&self, client: &Client) {
        for (square, tile) in &self.squares {
            let is_lacking =
                |source: &&Source| tile.as_ref().is_none_or(|own| own.source != *source);
            for source in self.kind.sources().into_iter().take_while(is_lacking) {
                square.remember_missing(source, client);
            }
        }
    }
}

/// The sea has no tiles. This tells the user of all else that is lacking, and fails if the server has
/// shown no sign of working.
pub fn judge_gaps(layers: &[Layer], client: &Client, reporter: &dyn Reporter) -> Result<()> {
    let has_heights =
        layers.iter().any(|layer| layer.kind.is_ground() && layer.tiles().count() > 0);
    for layer in layers {
        let lost_land = layer.gaps().find(|square| square.is_land());
        let address =
            lost_land.map(|own| without_password(&own.address(layer.kind.sources()[0], client)));
        match (layer.kind, address) {
            (Kind::Heights, Some(address)) if layer.tiles().count() == 0 => {
                return Err(Error::NoTiles { address });
            }
            (Kind::Backdrop, Some(address)) if !has_heights => {
                return Err(Error::NoTiles { address });
            }
            (Kind::Heights, None) if layer.tiles().count() == 0 => {
                reporter.note("the place is open sea; a point is LAT,LON, with the latitude first");
            }
            (_, Some(address)) => reporter.warn(&format!(
                "the server has no {address}, though there is land there, so {} has no data for it",
                layer.kind.file_name()
            )),
            (_, None) => {}
        }
        if layer.kind == Kind::Heights && layer.tiles().any(|tile| *tile.source == HEIGHTS_90) {
            reporter.note("some or all of this land has heights only every 90 m");
        }
        if layer.kind == Kind::Heights && layer.tiles().any(Tile::is_reduced) {
            reporter
                .note("the place is too large for its finest heights, so coarser ones are taken");
        }
    }
    Ok(())
}
