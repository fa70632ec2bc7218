//! The ground seen from above: where there is any, and where water may stand on it.

use glam::{IVec2, UVec2};
use tarnfall_gpu::{Bindings, Encoder, Image, Sampler};

use tarnfall_terrain::Surface;

use crate::cache::Derived;
use crate::change::Change;
use crate::recorder::Recorder;
use crate::textures::upload;
use crate::{Coding, Error, Landscape, Texture};

/// Cells on a side of the outline, unless the dry basins are finer.
const MOST_CELLS: u32 = 1024;

/// Red is whether water may stand, and green whether there is ground. Its corner texels lie at the
/// terrain's corners.
struct GroundPlan(Image);

impl Derived for GroundPlan {
    fn derive(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        let outline = has_outline(landscape).then(|| landscape.terrain.overview(MOST_CELLS));
        let basins = landscape.dry_basins.as_deref();
        let sizes =
            outline.iter().map(|it| it.window().size).chain(basins.map(|it| it.window().size));
        let least = if landscape.clip.is_some() { UVec2::splat(MOST_CELLS) } else { UVec2::ONE };
        let (size, extent) = (sizes.fold(least, UVec2::max), landscape.terrain.grid().extent());
        let texel = |index: u32| {
            let at = UVec2::new(index % size.x, index / size.x);
            let within =
                |own: UVec2| -> IVec2 { (at * (own - 1) / (size - 1).max(UVec2::ONE)).as_ivec2() };
            let height =
                outline.as_ref().and_then(|outline| outline.get(within(outline.window().size)));
            let place = (at.as_dvec2() / (size - 1).as_dvec2() - 0.5) * extent;
            let is_ground = height.is_none_or(f32::is_finite) && landscape.shows(place);
            let is_dry =
                basins.is_some_and(|basins| basins.get(within(basins.window().size)) == Some(true));
            [is_ground && !is_dry, is_ground, false, true].map(|it| u8::MAX * u8::from(it))
        };
        let texture = Texture::new(size, (0..size.element_product()).map(texel).collect())?;
        Ok(Self(upload(encoder, &texture, Coding::Stored)?))
    }

    fn is_outdated_by(Change { old, new, .. }: &Change<'_>) -> bool {
        let is_other_ground = has_outline(new) && new.terrain.changes_from(&old.terrain).is_none();
        old.clip != new.clip
            || old.dry_basins != new.dry_basins
            || has_outline(old) != has_outline(new)
            || is_other_ground
    }
}

fn has_outline(landscape: &Landscape) -> bool {
    landscape.clip.is_some() || (landscape.plinth.is_some() && landscape.terrain.has_holes())
}

/// Whether shaders must look at it at all.
pub(crate) fn matters(landscape: &Landscape) -> bool {
    has_outline(landscape) || landscape.dry_basins.is_some()
}

pub(crate) fn bind(recorder: &mut Recorder<'_, '_>, bindings: Bindings) -> Result<Bindings, Error> {
    Ok(bindings.image("ground_plan", &recorder.derived::<GroundPlan>()?.0, Sampler::Trilinear))
}
