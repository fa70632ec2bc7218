//! The land on the tiles of a web map.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, UVec2};
use tarnfall_cartography::{Furniture, GroundTiles, SheetSize, Warp};

use super::SheetUse;
use super::frame::MapFrame;
use crate::error::{Problem, Result};
use crate::place::Chart;
use crate::scene::Scene;

/// Metres round the sphere of Web Mercator.
const EQUATOR: f64 = TAU * 6_378_137.0;
/// The finest that MapLibre reads.
const MOST_ZOOM: f64 = 22.0;
/// The share by which a pixel may be wider than a cell.
const COARSEST: f64 = 1.15;

/// The land in Web Mercator. Land with no coordinates lies round latitude 0 and longitude 0, at true scale.
pub struct WebMap<'a> {
    /// Its first pixel is that of the first tile.
    pub ground: GroundTiles<'a>,
    /// Of the finest tiles.
    pub zoom: u32,
    /// The column and row of the first and the last of those.
    pub tiles: [UVec2; 2],
    /// West, south, east and north, in degrees.
    pub bounds: [f64; 4],
    /// Whether the land truly lies there.
    pub is_placed: bool,
    to_map: Warp,
}

impl WebMap<'_> {
    /// Pixels on a side of a tile.
    pub const TILE: u32 = 256;

    /// The longitude and latitude at X and Z metres.
    pub fn degrees_at(&self, position: DVec2) -> DVec2 {
        let [first, last] = self.tiles.map(|tile| tile.as_dvec2());
        degrees(
            (first + self.to_map.apply(position) * (last + 1.0 - first))
                / f64::from(self.zoom).exp2(),
        )
    }
}

impl Scene {
    /// With a pixel for each cell, or more. Unless `map.style` is given, it has the colours that `render` draws.
    pub fn web_map(&self) -> Result<WebMap<'_>> {
        self.require_mappable()?;
        let chart = self.chart();
        let is_placed = chart.to_degrees().is_some();
        let clip = self.landscape().clip.as_deref();
        let mut frame = match is_placed {
            true => MapFrame::new(&chart, Some("EPSG:3857"), clip)?,
            false => MapFrame::new(&Chart::new(chart.grid, None), None, clip)?,
        };
        // As shares of the way across and down the world.
        let [min, max] =
            frame.corners().map(|corner| corner * DVec2::new(1.0, -1.0) / EQUATOR + 0.5);
        let metres = frame.metres().x;
        if !(min.y >= 0.0 && max.y <= 1.0)
            || (max.x - min.x > 0.5 && chart.grid.extent().x < 0.1 * metres)
        {
            let cause = "a web map cannot show land that crosses the 180th meridian or passes 85°; --crop it";
            return Err(Problem::Unsuited(cause.into()));
        }
        let pixels = metres / (COARSEST * chart.grid.cell_size().min_element()) / (max.x - min.x);
        let zoom = (pixels / f64::from(WebMap::TILE)).log2().ceil().clamp(0.0, MOST_ZOOM);
        let across = zoom.exp2();
        let [first, last] = [min, max]
            .map(|at| (at * across).floor().clamp(DVec2::ZERO, DVec2::splat(across - 1.0)));
        frame.cut_to([first, last + 1.0].map(|tile| (tile / across - min) / (max - min)));
        let size = (last + 1.0 - first).as_uvec2() * WebMap::TILE;
        let mut plan =
            self.plan(&frame, SheetSize::Map(size), SheetUse::Layer, &Furniture::default())?;
        if self.draft().keys.map.style.is_none() {
            (plan.is_tinted, plan.is_natural) = (false, true);
        }
        let [north_west, south_east] = [min, max].map(degrees);
        Ok(WebMap {
            ground: GroundTiles::new(&plan, size),
            zoom: zoom as u32,
            tiles: [first, last].map(|tile| tile.as_uvec2()),
            bounds: [north_west.x, south_east.y, south_east.x, north_west.y],
            is_placed,
            to_map: plan.to_map,
        })
    }
}

/// At shares of the way across and down the world.
fn degrees(share: DVec2) -> DVec2 {
    DVec2::new(360.0 * share.x - 180.0, (PI - TAU * share.y).sinh().atan().to_degrees())
}
