//! Brush work as parts: one for each square of blocks, so that a save writes only what was touched.

use std::collections::BTreeMap;

use tarnfall_terrain::{Block, Sheet, Swap};

use crate::Contents;
use crate::packing::Fields;

pub(crate) const FOLDER: &str = "sheets/";
/// Blocks on a side of one part.
const SQUARE: u32 = 8;

trait Texel: bytemuck::Pod {
    fn swapped_on_big_endian(self) -> Self {
        self
    }
}

impl Texel for u8 {}
impl Texel for [u8; 4] {}
impl Texel for f32 {
    fn swapped_on_big_endian(self) -> Self {
        Self::from_bits(self.to_bits().to_le())
    }
}

/// The parts of all its sheets, each made when it is asked for, since they may be paged out.
pub(crate) fn parts(contents: &Contents) -> impl Iterator<Item = (String, Vec<u8>)> {
    let work = &contents.brushwork;
    let mut all = vec![
        of("source".into(), &contents.source),
        of("under".into(), &contents.under),
        of("color".into(), &work.paint.color),
    ];
    for (name, sculpture) in &work.sculpts {
        all.extend([
            of(format!("sculpt/{name}"), &sculpture.rise),
            of(format!("hold/{name}"), &sculpture.hold),
        ]);
    }
    all.extend(work.masks.iter().map(|(name, sheet)| of(format!("mask/{name}"), sheet)));
    all.extend(work.paint.layers.iter().map(|(name, sheet)| of(format!("layer/{name}"), sheet)));
    all.extend(work.paint.plants.iter().map(|(name, sheet)| of(format!("plants/{name}"), sheet)));
    all.into_iter().flatten()
}

fn of<T: Texel>(
    name: String,
    sheet: &Sheet<T>,
) -> Box<dyn Iterator<Item = (String, Vec<u8>)> + '_> {
    let mut squares: BTreeMap<[u32; 2], Vec<Block>> = BTreeMap::new();
    for block in sheet.places() {
        squares.entry([block.column / SQUARE, block.row / SQUARE]).or_default().push(block);
    }
    Box::new(squares.into_iter().map(move |([x, z], blocks)| {
        let mut bytes = Vec::new();
        for block in blocks {
            let values = Vec::from_iter(
                sheet.read(block.window()).into_iter().map(T::swapped_on_big_endian),
            );
            bytes.extend([block.column, block.row].map(u32::to_le_bytes).as_flattened());
            bytes.extend_from_slice(bytemuck::cast_slice(&values));
        }
        (format!("{FOLDER}{x},{z}/{name}"), bytes)
    }))
}

/// Adds the part called `part` to its sheet; `None` if it is malformed.
pub(crate) fn restore(
    contents: &mut Contents,
    part: &str,
    bytes: &[u8],
    swap: Option<&Swap>,
) -> Option<()> {
    let (_, name) = part.strip_prefix(FOLDER)?.split_once('/')?;
    let work = &mut contents.brushwork;
    match name.split_once('/').unwrap_or((name, "")) {
        ("source", _) => fill(&mut contents.source, bytes, swap),
        ("under", _) => fill(&mut contents.under, bytes, swap),
        ("color", _) => fill(&mut work.paint.color, bytes, swap),
        ("sculpt", name) => {
            fill(&mut work.sculpts.entry(name.into()).or_default().rise, bytes, swap)
        }
        ("hold", name) => fill(&mut work.sculpts.entry(name.into()).or_default().hold, bytes, swap),
        ("mask", name) => fill(work.masks.entry(name.into()).or_default(), bytes, swap),
        ("layer", name) => fill(work.paint.layers.entry(name.into()).or_default(), bytes, swap),
        ("plants", name) => fill(work.paint.plants.entry(name.into()).or_default(), bytes, swap),
        _ => None,
    }
}

fn fill<T: Texel>(sheet: &mut Sheet<T>, bytes: &[u8], swap: Option<&Swap>) -> Option<()> {
    if let Some(swap) = swap {
        sheet.page_to(swap);
    }
    bytes.chunks(8 + Block::AREA * size_of::<T>()).try_for_each(|record| {
        let mut fields = Fields(record);
        let block = Block { column: fields.u32()?, row: fields.u32()? };
        let values = fields.0.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned);
        sheet.insert(block, values.map(T::swapped_on_big_endian).collect()).ok()
    })
}
