//! One square of the globe, and what a source has of it.

use std::ops::Range;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

use glam::{DAffine2, DVec2, IVec2, UVec2};
use tarnfall_formats::{Picture, TiffLevel, decode_picture};

use crate::Result;
use crate::client::Client;
use crate::place::Region;
use crate::remote::{Library, RemoteTiff};
use crate::sources::Source;

/// How long a server is believed that it has no tile of land. Of the sea, it is believed for good.
const DOUBT: Duration = Duration::from_secs(24 * 3600);

static LAND: LazyLock<Option<Picture>> =
    LazyLock::new(|| decode_picture("land.png".as_ref(), include_bytes!("../data/land.png")).ok());

/// By its south-western corner, whose longitude may lie past either end of the map.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Square {
    pub corner: IVec2,
    /// Degrees on a side.
    pub size: i32,
}

/// The samples of a file that a region needs.
pub struct Tile {
    pub source: &'static Source,
    pub file: Arc<RemoteTiff>,
    pub samples: Range<UVec2>,
    /// From the (column, row) of its level to the region's degrees.
    pub to_degrees: DAffine2,
    level: usize,
}

impl Square {
    /// Those of `size` degrees that overlap `region`.
    pub fn over(region: Region, size: i32) -> Vec<Self> {
        let first = (region.min / f64::from(size)).floor().as_ivec2();
        let end = (region.max / f64::from(size)).ceil().as_ivec2();
        let row =
            |y: i32| (first.x..end.x).map(move |x| Self { corner: IVec2::new(x, y) * size, size });
        (first.y..end.y).flat_map(row).collect()
    }

    pub fn holds(self, degrees: DVec2) -> bool {
        let within = degrees - self.corner.as_dvec2();
        within.min_element() >= 0.0 && within.max_element() <= f64::from(self.size)
    }

    /// Whether its south-western degree is mostly land.
    pub fn is_land(self) -> bool {
        let corner = self.own_corner();
        let pixel = (89 - corner.y) * 360 + corner.x + 180;
        LAND.as_ref().and_then(|land| land.pixels.get(pixel as usize)).is_some_and(|own| own[0] > 0)
    }

    /// The metres of the water that covers it if it has no tile, unless it is land.
    pub fn sea_level(self) -> Option<f32> {
        let is_caspian = (46..55).contains(&self.corner.x) && (36..48).contains(&self.corner.y);
        (!self.is_land()).then_some(if is_caspian { -28.0 } else { 0.0 })
    }

    pub fn address(self, source: &Source, client: &Client) -> String {
        source.address(self.own_corner(), client.mirror.as_deref())
    }

    /// Notes in the cache that `source` has no file for it, unless that is known.
    pub fn remember_missing(self, source: &Source, client: &Client) {
        if !self.is_known_missing(source, client) {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
            client.cache.put(&self.missing_key(source, client), &now.to_le_bytes());
        }
    }

    fn is_known_missing(self, source: &Source, client: &Client) -> bool {
        let age = || {
            let stored = client.cache.get(&self.missing_key(source, client))?;
            let since = Duration::from_secs(u64::from_le_bytes(stored.try_into().ok()?));
            SystemTime::UNIX_EPOCH.elapsed().ok()?.checked_sub(since)
        };
        age().is_some_and(|age| age < DOUBT || !self.is_land())
    }

    fn missing_key(self, source: &Source, client: &Client) -> String {
        format!("{} missing", self.address(source, client))
    }

    /// As files name it.
    fn own_corner(self) -> IVec2 {
        self.corner.with_x((self.corner.x + 180).rem_euclid(360) - 180)
    }
}

impl Tile {
    /// From the first of `sources` that has `square`, at the finest level whose rows are at least
    /// `least_step` degrees apart.
    pub fn find(
        square: Square,
        sources: &[&'static Source],
        region: Region,
        least_step: f64,
        library: &Library<'_>,
    ) -> Result<Option<Self>> {
        let client = library.client;
        for &source in sources.iter().filter(|source| !square.is_known_missing(source, client)) {
            let address = square.address(source, client);
            let Some(file) = library.open(&address)? else { continue };
            let levels = &file.pyramid.levels;
            let suits = |level: &TiffLevel| level.step().y >= 0.999 * least_step;
            let level = levels.iter().position(suits).unwrap_or(levels.len() - 1);
            let turns = (square.corner - square.own_corner()).as_dvec2();
            let to_degrees = DAffine2::from_translation(turns) * levels[level].to_map;
            let size = levels[level].size().as_dvec2();
            let [first, last] = [DVec2::ZERO, size].map(|at| to_degrees.transform_point2(at));
            let north_west = (square.corner + IVec2::Y * square.size).as_dvec2();
            let south_east = (square.corner + IVec2::X * square.size).as_dvec2();
            if first.distance(north_west).max(last.distance(south_east)) > 0.1 {
                client.cache.remove(&address);
                let address = crate::client::without_password(&address);
                let cause = "the reply is a file of another place".into();
                return Err(crate::Error::Download { address, cause });
            }
            let sample = |degrees: DVec2| to_degrees.inverse().transform_point2(degrees);
            let start = sample(region.min.with_y(region.max.y)).floor() - 1.0;
            let end = sample(region.max.with_y(region.min.y)).ceil() + 2.0;
            let samples = start.min(size - 1.0).as_uvec2()..end.clamp(DVec2::ONE, size).as_uvec2();
            return Ok(Some(Self { source, file, samples, to_degrees, level }));
        }
        Ok(None)
    }

    pub fn level(&self) -> &TiffLevel {
        &self.file.pyramid.levels[self.level]
    }

    /// Whether it is read from an overview.
    pub fn is_reduced(&self) -> bool {
        self.level > 0
    }
}
