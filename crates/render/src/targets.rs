//! The images that passes draw into.

use tarnfall_gpu::{Device, Extent, Format, Image, ImageDesc, ImageLayer, ImageShape};

use crate::Error;

pub(crate) const HDR: Format = Format::Rgba16Float;

/// An image that is kept from frame to frame, and made again when its size changes.
#[derive(Default)]
pub(crate) struct Reused(Option<Image>);

impl Reused {
    pub fn get(&mut self, device: &Device, desc: ImageDesc) -> Result<Image, Error> {
        // The old image goes first, so that the two never take memory together.
        let kept = self.0.take().filter(|image| *image.desc() == desc);
        Ok(self.0.insert(kept.map_or_else(|| Image::new(device, desc), Ok)?).clone())
    }

    pub fn flat(
        &mut self,
        device: &Device,
        format: Format,
        extent: Extent,
    ) -> Result<ImageLayer, Error> {
        Ok(self.get(device, ImageDesc::target(format, extent))?.layer(0))
    }
}

/// One view's G-buffer and its lit picture.
#[derive(Clone)]
pub(crate) struct ViewTargets<T = ImageLayer> {
    /// Albedo or emitted radiance, and the share of the sky that arrives.
    pub albedo: T,
    /// Octahedral normal, roughness, and the share of the sun that arrives.
    pub normal: T,
    pub depth: T,
    /// Radiance, and metres from the eye.
    pub lit: T,
}

impl ViewTargets<Image> {
    pub fn layer(&self, index: u32) -> ViewTargets {
        ViewTargets {
            albedo: self.albedo.layer(index),
            normal: self.normal.layer(index),
            depth: self.depth.layer(index),
            lit: self.lit.layer(index),
        }
    }
}

#[derive(Default)]
pub(crate) struct ReusedTargets([Reused; 4]);

impl ReusedTargets {
    pub fn get(
        &mut self,
        device: &Device,
        extent: Extent,
        shape: ImageShape,
    ) -> Result<ViewTargets<Image>, Error> {
        let [albedo, normal, depth, lit] = &mut self.0;
        let desc = |format: Format| ImageDesc::target(format, extent).shaped(shape);
        Ok(ViewTargets {
            albedo: albedo.get(device, desc(HDR))?,
            normal: normal.get(device, desc(HDR))?,
            depth: depth.get(device, desc(Format::Depth32Float))?,
            lit: lit.get(device, desc(HDR))?,
        })
    }
}
