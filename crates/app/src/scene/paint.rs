//! What colours the ground, for the renderer and for exports alike.

use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;
use tarnfall_formats::Drape;
use tarnfall_gpu::Extent;
use tarnfall_render::{Alpine, ColorMap, Material};
use tarnfall_terrain::Surface;

use super::schema::{MaterialKeys, apply_keys};
use super::{Ground, SceneFile};

pub enum Paint {
    Flat(Vec3),
    Alpine(Alpine),
    Image(Box<Drape>),
}

impl Paint {
    pub fn of(file: &SceneFile, ground: &Ground) -> Result<Self> {
        let fitted = || -> Result<Alpine> {
            let statistics = ground.field.statistics()?;
            Ok(Alpine::fitted_to(&ground.field, statistics.min.into()..=statistics.max.into()))
        };
        Ok(match &file.keys.material {
            None => Self::Alpine(fitted()?),
            Some(MaterialKeys::Flat { color }) => {
                Self::Flat(color.map_or(Vec3::splat(0.5), Vec3::from))
            }
            Some(MaterialKeys::Alpine(keys)) => {
                let mut alpine = fitted()?;
                apply_keys!(keys => alpine; tree_line, snow_line, cliff_angle);
                Self::Alpine(alpine)
            }
            Some(MaterialKeys::ColorMap { image }) => {
                let (samples, place) =
                    (ground.field.grid().cells() + 1, ground.metadata.georeference.as_ref());
                let drape = Drape::new(tarnfall_formats::read_picture(image)?, samples, place);
                Self::Image(Box::new(drape.map_err(|problem| problem.in_file(image))?))
            }
        })
    }

    pub fn into_material(self) -> Result<Material> {
        Ok(match self {
            Self::Flat(color) => Material::Flat(color),
            Self::Alpine(alpine) => Material::Alpine(alpine),
            Self::Image(drape) => {
                let Drape { picture, to_texture, .. } = *drape;
                let extent = Extent::new(picture.width, picture.height);
                Material::ColorMap(Arc::new(ColorMap::new(
                    extent,
                    picture.pixels,
                    to_texture,
                    Drape::BARE,
                )?))
            }
        })
    }
}
