//! How large a sheet is, and where its map lies on it.

use glam::{DVec2, UVec2, Vec2};

use crate::area::Area;
use crate::furniture::{Furniture, LEAST_WIDTH};

/// How large to make a sheet, in pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SheetSize {
    /// The whole sheet. The map keeps its shape, and is as large as fits.
    Page(UVec2),
    /// The map, whatever its shape. Any furniture is added round it.
    Map(UVec2),
    /// A sheet of paper, which has a margin even with no furniture.
    Paper {
        /// All of it.
        page: UVec2,
        /// The map, if it has a scale to keep. Otherwise it is as large as fits.
        map: Option<UVec2>,
        /// Pixels in a unit of the page, which sets the size of type and the width of lines.
        unit: f32,
    },
}

/// In pixels.
#[derive(Clone, Copy)]
pub struct Layout {
    pub page: UVec2,
    pub corner: UVec2,
    pub map: UVec2,
    /// The most that the map could have on this page.
    pub room: UVec2,
    /// In a unit of the page.
    pub unit: f32,
}

impl Layout {
    /// `metres` is the map's width and height on the ground.
    pub fn new(size: SheetSize, metres: DVec2, furniture: &Furniture) -> Self {
        let room = |page: Vec2| furniture.set(page.x).room(page);
        let (page, map) = match size {
            SheetSize::Map(map) if furniture.is_empty() => (map, Some(map)),
            SheetSize::Page(page) => (page, None),
            SheetSize::Paper { page, map, .. } => (page, map),
            SheetSize::Map(map) => {
                // The furniture's height depends on the page's width, and that on the height left.
                let room = |width: f32| room(Vec2::new(width, 1000.0)).size();
                let wider = |width: f32, _| {
                    let room = room(width);
                    (width - room.x + room.y * map.x as f32 / map.y as f32)
                        .max(LEAST_WIDTH)
                        .max(width)
                };
                let width = (0..4).fold(LEAST_WIDTH, wider);
                let unit = map.y as f32 / room(width).y;
                ((Vec2::new(width, 1000.0) * unit).ceil().as_uvec2().max(map), Some(map))
            }
        };
        let (unit, has_margin) = match size {
            SheetSize::Paper { unit, .. } => (unit, true),
            _ => (page.y as f32 / 1000.0, !furniture.is_empty()),
        };
        let whole = page.as_vec2() / unit;
        let area = if has_margin { room(whole) } else { Area::at(Vec2::ZERO, whole) };
        let space = area.size() * unit;
        let fitted = (metres * (space.as_dvec2() / metres).min_element()).round().as_uvec2();
        // A map that all but fills its page leaves no sliver.
        let fitted = UVec2::select((fitted + 2).cmpge(page), page, fitted);
        let map = map.unwrap_or(fitted).clamp(UVec2::ONE, page);
        let corner =
            (area.centre() * unit - map.as_vec2() / 2.0).round().as_uvec2().min(page - map);
        Self { page, corner, map, room: space.as_uvec2().max(UVec2::ONE), unit }
    }

    /// The map, in units of the page.
    pub fn map_area(&self) -> Area {
        Area::at(self.corner.as_vec2() / self.unit, self.map.as_vec2() / self.unit)
    }
}
