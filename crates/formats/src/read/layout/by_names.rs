//! Tiles that are placed by names such as `land_x0_y1.png`, as terrain generators write them.
//!
//! Programs differ in whether y counts from the north, and in whether neighbours share an edge.
//! The seams tell.

use std::collections::{BTreeMap, HashMap};

use glam::{IVec2, UVec2};

use super::sheet::{Layout, Sheet};
use crate::read::file::HeightFile;
use crate::read::mosaic::Tile;
use crate::read::options::ReadOptions;
use crate::window::Window;
use crate::{Error, Problem, Raster, limits};

/// Seams that are compared in each direction.
const SEAMS: usize = 4;

/// The x and y in each one's name, if all have them.
pub(super) fn slots(sheets: &[Sheet]) -> Option<Vec<IVec2>> {
    let slot = |sheet: &Sheet| {
        let stem = sheet.entry.unpacked_path().file_stem()?.to_string_lossy().to_ascii_lowercase();
        let number = |axis: char| {
            let mut parts = stem.rsplit(['_', ' ', '.']);
            parts.find_map(|part| part.strip_prefix(axis)?.parse::<i16>().ok())
        };
        Some(IVec2::new(number('x')?.into(), number('y')?.into()))
    };
    sheets.iter().map(slot).collect()
}

pub(super) fn lay(
    sheets: Vec<Sheet>,
    slots: &[IVec2],
    options: &ReadOptions,
) -> Result<Layout, Error> {
    let mut by_slot = HashMap::new();
    // Each column of tiles has one width, and each row one height.
    let mut sides = [BTreeMap::new(), BTreeMap::new()];
    for (sheet, &slot) in sheets.iter().zip(slots) {
        if let Some(twin) = by_slot.insert(slot, sheet) {
            return Err(sheet.clash("its name puts it in the same place as", twin));
        }
        for (axis, sides) in sides.iter_mut().enumerate() {
            let model: &Sheet = sides.entry(slot[axis]).or_insert(sheet);
            if model.header.size()[axis] != sheet.header.size()[axis] {
                return Err(sheet.clash("its size does not fit beside", model));
            }
        }
    }
    let pairs = |step: IVec2| {
        let pairs =
            slots.iter().filter_map(|slot| Some([by_slot[slot], *by_slot.get(&(slot + step))?]));
        Vec::from_iter(pairs.take(SEAMS))
    };
    let across = Seam::of(&pairs(IVec2::X), 0, options)?;
    let down = Seam::of(&pairs(IVec2::Y), 1, options)?;
    let up = Seam::of(&Vec::from_iter(pairs(IVec2::Y).iter().map(|&[a, b]| [b, a])), 1, options)?;
    let is_from_south = 2.0 * up.step < down.step;
    let seams = [across, if is_from_south { up } else { down }];
    // Level ground matches either way, and then an odd side is the sign of a shared edge.
    let is_odd = sheets[0].header.columns % 2 == 1;
    let is_shared = seams.iter().all(|seam| seam.step == 0.0)
        && (is_odd || seams.iter().any(|seam| seam.has_relief));

    let mut starts = [HashMap::new(), HashMap::new()];
    let mut ends = [0_u64; 2];
    for axis in 0..2 {
        let numbers = || sides[axis].keys().copied();
        let mut order = Vec::from_iter(numbers().min().unwrap_or(0)..=numbers().max().unwrap_or(0));
        if axis == 1 && is_from_south {
            order.reverse();
        }
        for number in order {
            let side = sides[axis].get(&number).map_or(&sheets[0], |it| it).header.size()[axis];
            starts[axis].insert(number, ends[axis] as u32);
            ends[axis] += u64::from(side) - u64::from(is_shared);
        }
    }
    let [columns, rows] = ends.map(|end| end + u64::from(is_shared));
    let in_folder = |it: Problem| it.in_file(&sheets[0].entry.path.with_file_name(""));
    let size = limits::stream_size(columns, rows).map_err(in_folder)?;
    let tile = |(sheet, slot): (&Sheet, &IVec2)| {
        let start = UVec2::new(starts[0][&slot.x], starts[1][&slot.y]);
        Tile::exact(sheet.entry.clone(), sheet.header.size(), start)
    };
    let tiles = sheets.iter().zip(slots).map(tile).collect();
    let note = format!(
        "its tiles are placed by their names, with y counting from the {}{}",
        if is_from_south { "south" } else { "north" },
        if is_shared { " and neighbours sharing an edge" } else { "" },
    );
    let georeference = sheets[0].header.georeference.clone();
    let header = Raster { georeference, notes: vec![note], ..Raster::new(size, Vec::new()) };
    Ok(Layout { header, tiles, sheets })
}

/// Where the last samples of some tiles meet the first of the next.
#[derive(Clone, Copy)]
struct Seam {
    /// The sum of the differences across it.
    step: f64,
    has_relief: bool,
}

impl Seam {
    /// `axis` is 0 for neighbours from west to east, and 1 from north to south.
    fn of(pairs: &[[&Sheet; 2]], axis: usize, options: &ReadOptions) -> Result<Self, Error> {
        let edge = |sheet: &Sheet, is_last: bool| {
            let mut file = HeightFile::open(&sheet.entry, &[], options, &|_| {})?;
            let mut line = Window::whole(file.header.size());
            line.start[axis] = if is_last { line.end[axis] - 1 } else { 0 };
            line.end[axis] = line.start[axis] + 1;
            file.read(line, true, &|_| {})
        };
        let mut seam = Self { step: 0.0, has_relief: false };
        for [first, next] in pairs {
            let (before, after) = (edge(first, true)?, edge(next, false)?);
            let steps = before.iter().zip(&after).map(|(a, b)| f64::from(a - b).abs());
            seam.step += steps.filter(|step| step.is_finite()).sum::<f64>();
            seam.has_relief |= before.windows(2).any(|pair| (pair[0] - pair[1]).abs() > 0.0);
        }
        Ok(seam)
    }
}
