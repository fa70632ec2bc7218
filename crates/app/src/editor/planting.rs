//! Brushing plants on and off, and placing, moving and turning objects.

use anyhow::Result;
use glam::{DVec2, Vec3Swizzles};
use tarnfall_scene::keys::{
    MaskKeys, ModelKey, Number, ObjectKeys, ObjectPlace, ScatterKeys, Share,
};
use tarnfall_scene::{Chart, Draft, Scene};
use tarnfall_terrain::{Dab, Grid};

/// Places are kept to a millimetre, so that they read well as text.
const STEPS_IN_METRE: f64 = 1e3;

/// An object that the pointer holds.
#[derive(Clone, Copy)]
pub struct Grip {
    pub object: usize,
    /// Where it was, and where the pointer was on the ground, when it was taken.
    from: DVec2,
    start: DVec2,
    is_turning: bool,
}

/// Adds `model` under `dabs`, or else clears it. A model that no rule strews gets a scatter that
/// lies only where it is brushed.
pub fn brush(
    draft: &mut Draft,
    scene: &Scene,
    grid: Grid,
    model: &ModelKey,
    dabs: &[Dab],
    adds: bool,
) -> Result<()> {
    let landscape = scene.landscape();
    let is_strewn =
        landscape.planting.scatters.iter().any(|scatter| scatter.model.name() == model.name())
            || draft.keys.scatter.iter().any(|it| it.model == *model);
    if adds && !is_strewn {
        let mask = Some(MaskKeys { opacity: Some(Share::nearest(0.0)), ..MaskKeys::default() });
        draft.keys.scatter.push(ScatterKeys { mask, ..ScatterKeys::of(model.clone()) });
    }
    Ok(draft.brushwork.paint.paint_plants(grid, dabs, model.name(), adds)?)
}

impl Grip {
    /// Stands `model` on the ground at `at`. A drag then turns it.
    pub fn place(draft: &mut Draft, model: &ModelKey, at: DVec2) -> Self {
        let position = ObjectPlace::OnGround(tidy(at).into());
        draft.keys.objects.push(ObjectKeys { model: model.clone(), position, ..ObjectKeys::default() });
        Self { object: draft.keys.objects.len() - 1, from: at, start: at, is_turning: true }
    }

    pub fn take(
        draft: &Draft,
        chart: &Chart,
        object: usize,
        start: DVec2,
        is_turning: bool,
    ) -> Option<Self> {
        Some(Self {
            object,
            from: draft.keys.objects.get(object)?.position.on_map(chart).ok()?,
            start,
            is_turning,
        })
    }

    /// Turning points its north side at the pointer. One that has a height of its own keeps that.
    pub fn drag_to(self, draft: &mut Draft, at: DVec2) {
        let Some(keys) = draft.keys.objects.get_mut(self.object).filter(|_| at != self.start)
        else {
            return;
        };
        if self.is_turning {
            let toward = at - self.from;
            let degrees = toward.x.atan2(-toward.y).to_degrees().round().rem_euclid(360.0);
            keys.rotation = Some(Number::nearest(degrees));
            return;
        }
        let to = tidy(self.from + at - self.start);
        keys.position = match keys.position {
            ObjectPlace::OnGround(_) => ObjectPlace::OnGround(to.into()),
            ObjectPlace::Free(old) => {
                ObjectPlace::Free(to.extend(glam::DVec3::from(old).y).xzy().into())
            }
        };
    }
}

fn tidy(at: DVec2) -> DVec2 {
    (at * STEPS_IN_METRE).round() / STEPS_IN_METRE
}
