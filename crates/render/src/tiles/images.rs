//! The texture arrays that hold the tiles, one slot each.

use bytemuck::Pod;
use half::f16;
use tarnfall_gpu::{Bindings, Encoder, Extent, Format, Image, ImageDesc, ImageShape, Sampler};
use tarnfall_landscape::bake::{AmbientMaps, COLOR_LEVELS, GroundMaps, Mips, Recipe};
use tarnfall_terrain::Tile;

use super::pages::MOST_SLOTS;
use crate::Error;
use crate::shader::binding;

const SIDE: u32 = Tile::SIDE - 1;
/// A texel of heights, penumbras and ambient light, and its share of the colours.
const UNMIPPED_BYTES: u32 = 4 + 4 + 8 + 1;

pub(super) struct TileImages {
    pub capacity: u32,
    pub has_room_for_stains: bool,
    heights: Image,
    slopes: Image,
    light: Image,
    penumbras: Image,
    ambient: Image,
    colors: Image,
    /// 0 for a cell that is a hole; absent if there are none.
    ground: Option<Image>,
    /// Weights and composite.
    cover: Option<[Image; 2]>,
    /// Made when the first stain is.
    stains: Option<Image>,
    canopy: Option<Image>,
}

impl TileImages {
    /// With as many slots as fit in `memory` bytes.
    pub fn new(encoder: &Encoder<'_>, recipe: &Recipe, memory: u64) -> Result<Self, Error> {
        let (device, terrain) = (encoder.device().clone(), &recipe.landscape.terrain);
        let (groups, refinement) = (recipe.weight_groups(), recipe.cover_refinement());
        let cover_bytes = if groups > 0 { (4 * (groups + 1)) << (2 * refinement) } else { 0 };
        let has_canopy = recipe.landscape.has_canopy();
        let slots = |stain_bytes: u32| {
            let mipped =
                ((8 + stain_bytes + 4 * u32::from(has_canopy) + cover_bytes) * 4).div_ceil(3);
            let slot_bytes =
                Tile::SIDE.pow(2) * (UNMIPPED_BYTES + u32::from(terrain.has_holes()) + mipped);
            let wanted = (memory / u64::from(slot_bytes)).min(terrain.tile_count() as u64);
            wanted.clamp(1, device.info().max_layers.min(MOST_SLOTS).into()) as u32
        };
        let capacity = slots(if recipe.landscape.has_stains() { 4 } else { 0 });
        let array = |format: Format, extent: Extent, mips: u32| {
            let desc = ImageDesc::texture(format, extent).shaped(ImageShape::Array(capacity));
            Image::new(&device, desc.with_mips(mips))
        };
        let (square, mips) = (Extent::new(SIDE, SIDE), Tile::SLOPE_LEVELS);
        let cover = |format: Format, across: u32| {
            array(
                format,
                Extent::new((across * SIDE) << refinement, SIDE << refinement),
                mips + refinement,
            )
        };
        Ok(Self {
            capacity,
            has_room_for_stains: slots(4) == capacity,
            heights: array(Format::R32Float, Extent::new(Tile::SIDE, Tile::SIDE), 1)?,
            slopes: array(Format::Rg16Float, square, mips)?,
            // Two channels would do, but lavapipe filters four in two thirds of the time.
            light: array(Format::Rgba8, square, mips)?,
            penumbras: array(Format::Rg16Float, square, 1)?,
            ambient: array(Format::Rgba16Float, square, 1)?,
            colors: array(
                Format::Rgba8Srgb,
                Extent::new(SIDE >> COLOR_LEVELS, SIDE >> COLOR_LEVELS),
                1,
            )?,
            ground: terrain.has_holes().then(|| array(Format::R8, square, 1)).transpose()?,
            cover: match groups {
                0 => None,
                _ => Some([cover(Format::Rgba8, groups)?, cover(Format::Rgba8Srgb, 1)?]),
            },
            stains: None,
            canopy: has_canopy.then(|| array(Format::Rgba8Srgb, square, mips)).transpose()?,
        })
    }

    /// Makes room for stains, with none yet in the `slots` that are in use.
    pub fn expect_stains(
        &mut self,
        encoder: &mut Encoder<'_>,
        mut slots: impl Iterator<Item = u32>,
    ) -> Result<(), Error> {
        if self.stains.is_some() {
            return Ok(());
        }
        let desc = ImageDesc::texture(Format::Rgba8Srgb, Extent::new(SIDE, SIDE));
        let desc = desc.shaped(ImageShape::Array(self.capacity)).with_mips(Tile::SLOPE_LEVELS);
        self.stains = Some(Image::new(encoder.device(), desc)?);
        slots.try_for_each(|slot| self.write_stains(encoder, slot, &[]))
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        let bindings = bindings
            .image(
                binding::GROUND_TILES,
                self.ground.as_ref().unwrap_or(&self.heights),
                Sampler::Nearest,
            )
            .image(binding::HEIGHT_TILES, &self.heights, Sampler::Nearest)
            .image(binding::SLOPE_TILES, &self.slopes, Sampler::DRAPED)
            .image(binding::LIGHT_TILES, &self.light, Sampler::DRAPED)
            .image(
                binding::STAIN_TILES,
                self.stains.as_ref().unwrap_or(&self.light),
                Sampler::Trilinear,
            )
            .image(
                binding::CANOPY_TILES,
                self.canopy.as_ref().unwrap_or(&self.light),
                Sampler::Trilinear,
            )
            .image(binding::PENUMBRA_TILES, &self.penumbras, Sampler::Bilinear)
            .image(binding::AMBIENT_TILES, &self.ambient, Sampler::Bilinear)
            .image(binding::COLOR_TILES, &self.colors, Sampler::Bilinear);
        let Some([weights, composite]) = &self.cover else { return bindings };
        bindings.image(binding::WEIGHT_TILES, weights, Sampler::Trilinear).image(
            binding::COMPOSITE_TILES,
            composite,
            Sampler::Trilinear,
        )
    }

    pub fn write_shape(
        &self,
        encoder: &mut Encoder<'_>,
        slot: u32,
        tile: &Tile,
        slopes: &Mips<f16>,
    ) -> Result<(), Error> {
        encoder.write_image(&self.heights.layer(slot), 0, tile.heights())?;
        if let Some(image) = &self.ground {
            let cells = tile.ground_cells();
            let texel = |index: usize| u8::from(cells.is_none_or(|cells| cells[index]));
            encoder.write_image(
                &image.layer(slot),
                0,
                &Vec::from_iter((0..(SIDE * SIDE) as usize).map(texel)),
            )?;
        }
        write_mips(encoder, &self.slopes, slot, slopes)
    }

    pub fn write_cover(
        &self,
        encoder: &mut Encoder<'_>,
        slot: u32,
        ground: &GroundMaps,
    ) -> Result<(), Error> {
        if let Some([weights, composite]) = &self.cover {
            write_mips(encoder, weights, slot, &ground.weights)?;
            write_mips(encoder, composite, slot, &ground.composite)?;
        }
        if let Some(canopy) = &self.canopy {
            write_mips(encoder, canopy, slot, &ground.canopy)?;
        }
        self.write_stains(encoder, slot, &ground.stains)
    }

    fn write_stains(
        &self,
        encoder: &mut Encoder<'_>,
        slot: u32,
        stains: &[Option<Vec<[u8; 4]>>],
    ) -> Result<(), Error> {
        let Some(image) = &self.stains else { return Ok(()) };
        let mip = |mip: u32| {
            let clear = || vec![[0; 4]; (SIDE >> mip).pow(2) as usize];
            stains.get(mip as usize).cloned().flatten().unwrap_or_else(clear)
        };
        write_mips(encoder, image, slot, &(0..Tile::SLOPE_LEVELS).map(mip).collect())
    }

    pub fn write_light(
        &self,
        encoder: &mut Encoder<'_>,
        slot: u32,
        sun: &Mips<u8>,
        sky: &Mips<u8>,
    ) -> Result<(), Error> {
        let paired = |(sun, sky): (&Vec<u8>, &Vec<u8>)| {
            sun.iter().zip(sky).map(|(&sun, &sky)| [sun, sky, 0, 0]).collect()
        };
        write_mips(encoder, &self.light, slot, &sun.iter().zip(sky).map(paired).collect())
    }

    pub fn write_penumbras(
        &self,
        encoder: &mut Encoder<'_>,
        slot: u32,
        penumbras: &[[f16; 2]],
    ) -> Result<(), Error> {
        Ok(encoder.write_image(&self.penumbras.layer(slot), 0, penumbras)?)
    }

    pub fn write_ambient(
        &self,
        encoder: &mut Encoder<'_>,
        slot: u32,
        maps: &AmbientMaps,
    ) -> Result<(), Error> {
        encoder.write_image(&self.ambient.layer(slot), 0, &maps.gains)?;
        Ok(encoder.write_image(&self.colors.layer(slot), 0, &maps.colors)?)
    }
}

fn write_mips<T: Pod>(
    encoder: &mut Encoder<'_>,
    image: &Image,
    slot: u32,
    mips: &Mips<T>,
) -> Result<(), Error> {
    Ok((0..)
        .zip(mips)
        .try_for_each(|(mip, texels)| encoder.write_image(&image.layer(slot), mip, texels))?)
}
