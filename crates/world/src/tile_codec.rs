//! A tile as bytes that compress well.

use tarnfall_terrain::{LodNode, Tile, TileId, TileLayout, TileParts};

use crate::packing::Fields;

/// More than a tile with holes and the smallest batches takes.
pub(crate) const MAX_BYTES: u64 = 1 << 20;

const SIDE: usize = Tile::SIDE as usize;
const SAMPLES: usize = SIDE * SIDE;
const CELLS: usize = (SIDE - 1) * (SIDE - 1);
/// Puts a small residual of either sign in the middle of each byte, so that no borrow runs through
/// the others. Unlike a zigzag it leaves the idle low bytes of whole-metre heights constant.
const BIAS: u32 = 0x8080_8080;

const HAS_MASKS: u32 = 1;
const COVERS_HOLES: u32 = 2;
const IS_ESTIMATE: u32 = 4;

pub(crate) fn encode(tile: &Tile) -> Vec<u8> {
    let (TileId { level, column, row }, parts) = (tile.id(), tile.to_parts());
    let flags = (u32::from(!parts.sample_has_data.is_empty()) * HAS_MASKS)
        | (u32::from(parts.covers_holes) * COVERS_HOLES)
        | (u32::from(parts.is_estimate) * IS_ESTIMATE);
    let nodes = parts
        .nodes
        .iter()
        .flat_map(|node| [node.lowest, node.highest, node.error].map(f32::to_bits));
    let header = [level, column, row, flags, parts.nodes.len() as u32];
    let mut bytes = Vec::from_iter(header.into_iter().chain(nodes).flat_map(u32::to_le_bytes));
    let residuals = residuals(&parts.heights);
    for shift in [0, 8, 16, 24] {
        bytes.extend(residuals.iter().map(|residual| (residual >> shift) as u8));
    }
    bytes.extend(parts.sample_has_data.iter().chain(&parts.cell_has_data).map(|&it| u8::from(it)));
    bytes
}

/// `None` unless `bytes` are the tile at `id` of `layout`.
pub(crate) fn decode(bytes: &[u8], layout: &TileLayout, id: TileId) -> Option<Tile> {
    let mut fields = Fields(bytes);
    let stored = TileId { level: fields.u32()?, column: fields.u32()?, row: fields.u32()? };
    let (flags, node_count) = (fields.u32()?, fields.u32()?);
    let mut parts = TileParts::default();
    (parts.covers_holes, parts.is_estimate) = (flags & COVERS_HOLES != 0, flags & IS_ESTIMATE != 0);
    for _ in 0..node_count {
        let mut metres = || fields.array().map(f32::from_le_bytes);
        parts.nodes.push(LodNode { lowest: metres()?, highest: metres()?, error: metres()? });
    }
    parts.heights = heights(fields.bytes(4 * SAMPLES)?);
    if flags & HAS_MASKS != 0 {
        let mut mask = |count| Some(fields.bytes(count)?.iter().map(|&byte| byte != 0).collect());
        (parts.sample_has_data, parts.cell_has_data) = (mask(SAMPLES)?, mask(CELLS)?);
    }
    Tile::from_parts(layout, id, parts).ok().filter(|_| stored == id && fields.0.is_empty())
}

/// What is left of each height's bits after predicting them as west + north − north-west.
fn residuals(heights: &[f32]) -> Vec<u32> {
    let mut rises: Vec<u32> = heights.iter().map(|height| height.to_bits()).collect();
    for (rise, north) in rises[SIDE..].iter_mut().zip(heights) {
        *rise = rise.wrapping_sub(north.to_bits());
    }
    let mut residuals = Vec::with_capacity(SAMPLES);
    for row in rises.chunks_exact(SIDE) {
        residuals.push(row[0].wrapping_add(BIAS));
        residuals
            .extend(row.windows(2).map(|pair| pair[1].wrapping_sub(pair[0]).wrapping_add(BIAS)));
    }
    residuals
}

fn heights(planes: &[u8]) -> Vec<f32> {
    let (mut heights, mut bits) = (Vec::with_capacity(SAMPLES), [0_u32; SIDE]);
    for start in (0..SAMPLES).step_by(SIDE) {
        let planes = [0, 1, 2, 3].map(|plane| &planes[plane * SAMPLES + start..][..SIDE]);
        let mut residuals = [0_u32; SIDE];
        for (shift, plane) in [0, 8, 16, 24].into_iter().zip(planes) {
            residuals
                .iter_mut()
                .zip(plane)
                .for_each(|(all, &byte)| *all |= u32::from(byte) << shift);
        }
        let mut rise = 0_u32;
        for (bits, residual) in bits.iter_mut().zip(residuals) {
            rise = rise.wrapping_add(residual.wrapping_sub(BIAS));
            *bits = bits.wrapping_add(rise);
        }
        heights.extend(bits.map(f32::from_bits));
    }
    heights
}

#[cfg(test)]
mod tests {
    use glam::DVec2;
    use tarnfall_terrain::{BatchSizes, Grid, Heightfield, Terrain};

    use super::*;

    #[test]
    fn any_bits_come_back_and_any_truncation_is_refused() {
        let field =
            Heightfield::from_fn(Grid::new(9, 9, DVec2::ONE).unwrap(), |at| 1.0 / at.length());
        let terrain = Terrain::new(field, BatchSizes::new(3, 3).unwrap()).unwrap();
        let (layout, id) = (terrain.layout(), terrain.root_tile());
        let (mut parts, mut random) =
            (terrain.tile(id).unwrap().to_parts(), fastrand::Rng::with_seed(1));
        parts.heights.fill_with(|| f32::from_bits(random.u32(..)));
        let tile = Tile::from_parts(&layout, id, parts.clone()).unwrap();
        let bytes = encode(&tile);
        assert!(bytes.len() as u64 <= MAX_BYTES && !parts.cell_has_data.is_empty());
        let mut found = decode(&bytes, &layout, id).unwrap().to_parts();
        assert!(
            found.heights.drain(..).map(f32::to_bits).eq(parts.heights.drain(..).map(f32::to_bits))
        );
        assert_eq!(found, parts);
        for length in (0..64).chain((64..bytes.len()).step_by(4099)).chain([bytes.len() - 1]) {
            assert!(decode(&bytes[..length], &layout, id).is_none());
        }
    }
}
