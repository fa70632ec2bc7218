//! A brush's stroke, and what its dabs do to the draft.

use anyhow::Result;
use glam::{DVec3, Vec3Swizzles};
use tarnfall_scene::keys::{MaskKeys, ModelKey, ScatterKeys, Share, StepKind};
use tarnfall_scene::{Draft, Scene};
use tarnfall_terrain::{Brush, Dab, Grid, Sculpt, Stroke};

use super::{Editor, Selection, Tool, Tools};

/// Dabs a second from a brush that is held still.
const DWELL_RATE: f64 = 5.0;

pub struct Painting {
    stroke: Stroke,
    dabs: Vec<Dab>,
    start: DVec3,
    cursor: DVec3,
    /// Seconds since the last dab.
    dwell: f64,
    is_shifted: bool,
}

/// The dabs of a stroke since they were last taken.
pub struct Dabs {
    dabs: Vec<Dab>,
    start: DVec3,
    is_shifted: bool,
}

impl Painting {
    pub fn new(brush: Brush, start: DVec3, is_shifted: bool) -> Result<Self> {
        let mut stroke = Stroke::new(brush)?;
        Ok(Self {
            dabs: stroke.move_to(start.xz())?,
            stroke,
            start,
            cursor: start,
            dwell: 0.0,
            is_shifted,
        })
    }

    pub fn move_to(&mut self, at: DVec3) -> Result<()> {
        self.dabs.extend(self.stroke.move_to(at.xz())?);
        self.cursor = at;
        Ok(())
    }

    /// Where it began, and where it is now.
    pub fn ends(&self) -> [DVec3; 2] {
        [self.start, self.cursor]
    }

    /// `seconds` have passed since the last call.
    pub fn take(&mut self, brush: Brush, seconds: f64) -> Result<Dabs> {
        self.dwell = if self.dabs.is_empty() { self.dwell + seconds } else { 0.0 };
        while self.dwell * DWELL_RATE >= 1.0 {
            self.dabs.push(brush.dab(self.cursor.xz())?);
            self.dwell -= DWELL_RATE.recip();
        }
        Ok(Dabs {
            dabs: std::mem::take(&mut self.dabs),
            start: self.start,
            is_shifted: self.is_shifted,
        })
    }
}

impl Tools {
    /// An even slope between the ends of a stroke.
    pub(super) fn lay_ramp(&self, editor: &mut Editor, [from, to]: [DVec3; 2]) -> Result<()> {
        let mut stroke = Stroke::new(self.settings().brush)?;
        let dabs = [stroke.move_to(from.xz())?, stroke.move_to(to.xz())?].concat();
        editor.sculpt(dabs, Sculpt::Ramp { from, to });
        Ok(())
    }

    pub(super) fn lay_down(
        &mut self,
        editor: &mut Editor,
        Dabs { dabs, start, is_shifted }: Dabs,
    ) -> Result<()> {
        let dabs =
            Vec::from_iter(dabs.into_iter().map(|dab| dab.with_tip(self.settings().tip.clone())));
        let sculpt = match (self.tool(), is_shifted) {
            _ if dabs.is_empty() => return Ok(()),
            (Tool::Raise, false) | (Tool::Lower, true) => Sculpt::Raise,
            (Tool::Raise | Tool::Lower, _) => Sculpt::Lower,
            (Tool::Flatten, _) => {
                Sculpt::Flatten { height: self.presets.flatten_to.unwrap_or(start.y) }
            }
            (Tool::Noise, _) => Sculpt::Noise {
                seed: is_shifted.into(),
                wavelength: 0.7 * self.settings().brush.radius,
            },
            (Tool::Smooth, _) => Sculpt::Smooth,
            (Tool::Erode, _) => Sculpt::Erode,
            _ => return self.paint(editor, &dabs, !is_shifted),
        };
        editor.sculpt(dabs, sculpt);
        Ok(())
    }

    fn paint(&mut self, editor: &mut Editor, dabs: &[Dab], adds: bool) -> Result<()> {
        let (grid, [red, green, blue]) =
            (editor.scene.take_up_brushwork(&mut editor.draft)?, self.presets.color);
        let paint = &mut editor.draft.brushwork.paint;
        match self.tool() {
            Tool::Layer => paint.paint_layer(grid, dabs, adds.then_some(&self.presets.layer))?,
            Tool::Colour => {
                paint.paint_color(grid, dabs, [red, green, blue, u8::MAX * u8::from(adds)])?
            }
            Tool::Plant => {
                plant(&mut editor.draft, &editor.scene, grid, &self.settings().model, dabs, adds)?
            }
            _ => {
                let kind = match self.tool() {
                    Tool::Range => Some(StepKind::Uplift(Default::default())),
                    Tool::Hole => Some(StepKind::Hole(Default::default())),
                    _ => None,
                };
                if let Some(kind) = kind {
                    self.selection = Selection::Step(editor.draft.painted_step(kind));
                }
                let place = self.step_to_mask(editor)?;
                let name = editor.draft.name_of_step(place).unwrap_or_default();
                editor.draft.keys.terrain.steps[place].mask.get_or_insert_default().painted =
                    Some(true);
                editor.draft.brushwork.paint_mask(grid, dabs, &name, adds)?;
            }
        }
        Ok(())
    }
}

/// Adds `model` under `dabs`, or else clears it. A model that no rule strews gets a scatter that
/// lies only where it is brushed.
fn plant(
    draft: &mut Draft,
    scene: &Scene,
    grid: Grid,
    model: &ModelKey,
    dabs: &[Dab],
    adds: bool,
) -> Result<()> {
    let landscape = scene.landscape();
    let is_strewn = landscape
        .planting
        .scatters
        .iter()
        .any(|scatter| scatter.model.name() == model.name() && scatter.rows.is_none())
        || draft.keys.scatter.iter().any(|it| it.model == *model && it.along.is_none());
    if adds && !is_strewn {
        let mask = Some(MaskKeys { opacity: Some(Share::nearest(0.0)), ..MaskKeys::default() });
        draft.keys.scatter.push(ScatterKeys { mask, ..ScatterKeys::of(model.clone()) });
    }
    Ok(draft.brushwork.paint.paint_plants(grid, dabs, model.name(), adds)?)
}
