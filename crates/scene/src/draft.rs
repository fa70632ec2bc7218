//! All that the user can change about a scene, as plain data.

use tarnfall_terrain::Brushwork;

use crate::look::LakeKeys;
use crate::place::Place;
use crate::scene_keys::SceneKeys;
use crate::schema::LandSize;
use crate::schema::values::FileName;
use crate::schema::{KeyError, Override};
use crate::steps::sculpt::SculptKeys;
use crate::steps::{Beginning, Role, StepKeys, StepKind};

/// A scene's keys and brush work. The brush work is shared between clones, so they suit an undo
/// history.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Draft {
    /// What a scene file holds.
    pub keys: SceneKeys,
    /// What only a world can hold.
    pub brushwork: Brushwork,
}

impl Draft {
    /// Sets a key by its path, such as `lights.0.range`. After an error nothing has changed.
    ///
    /// An index one past the end of a list adds an entry. A new `kind` drops its table's other keys.
    pub fn set(&mut self, key: &str, value: impl Into<toml::Value>) -> Result<(), KeyError> {
        self.keys = self.keys.with(Override::new(key, value)?)?;
        Ok(())
    }

    /// With each file under the name that `rename` gives it. It shows as it did.
    pub(crate) fn with_files_renamed(
        &self,
        rename: &dyn Fn(&FileName) -> String,
    ) -> Result<Self, KeyError> {
        let mut brushwork = self.brushwork.clone();
        let files = self.keys.files()?;
        let model = |name: String| files.get(&name.as_str().into()).map_or(name, rename);
        let plants = std::mem::take(&mut brushwork.paint.plants).into_iter();
        brushwork.paint.plants = plants.map(|(name, sheet)| (model(name), sheet)).collect();
        Ok(Self { keys: self.keys.with_files_renamed(rename)?, brushwork })
    }

    /// The steps that need no drawing, each with values that show what it does on `land`.
    pub fn steps_on_offer(&self, land: LandSize) -> Vec<StepKind> {
        let seed = self.keys.terrain.steps.len() as u64 + 1;
        StepKind::on_offer(Beginning { land, seed, water_level: self.keys.water_level() })
    }

    /// Adds a step with a name of its own, and returns its place. Roads and rivers stay after it,
    /// so that they still fit the ground, and pads after one that changes all the land.
    pub fn add_step(&mut self, kind: StepKind) -> usize {
        let step = StepKeys { name: Some(self.free_name(&kind)), muted: false, mask: None, kind };
        // A carve or a stamp must come after the scaling to be in metres, and brush work brings that forward.
        let is_unscaled = self.keys.terrain.rescale_place() == Some(self.keys.terrain.steps.len());
        if is_unscaled && step.role() == Role::Feature && !step.is_in_metres() {
            self.last_sculpt();
        }
        let place = self.make_way_for(step.role());
        self.keys.terrain.steps.insert(place, step);
        place
    }

    /// Adds a copy of the step at `place` after it, with its brush work, and returns the copy's place.
    pub fn duplicate_step(&mut self, place: usize) -> Option<usize> {
        let step = self.keys.terrain.steps.get(place)?.clone();
        let name = self.free_name(&step.kind);
        self.copy_brushwork(step.name.as_deref().unwrap_or_default(), &name);
        self.keys.terrain.steps.insert(place + 1, StepKeys { name: Some(name), ..step });
        Some(place + 1)
    }

    /// Renames the step at `place`. Its brush work and its waterfalls follow it.
    pub fn rename_step(&mut self, place: usize, name: &str) -> Result<(), KeyError> {
        let refusal = |problem| KeyError::new(&*format!("terrain.steps.{place}.name"), problem);
        let steps = &mut self.keys.terrain.steps;
        if name.is_empty()
            || steps
                .iter()
                .enumerate()
                .any(|(at, it)| at != place && it.name.as_deref() == Some(name))
        {
            return Err(refusal("expected a name that no other step has"));
        }
        let step = steps.get_mut(place).ok_or_else(|| refusal("there is no such step"))?;
        let old = step.name.replace(name.into());
        for fall in self
            .keys
            .waterfalls
            .iter_mut()
            .filter(|waterfall| old.is_some() && waterfall.along == old)
        {
            fall.along = Some(name.into());
        }
        self.copy_brushwork(&old.unwrap_or_default(), name);
        Ok(())
    }

    /// The name of the step at `place`, which is given one if it has none.
    pub fn name_of_step(&mut self, place: usize) -> Option<String> {
        let free = self.free_name(&self.keys.terrain.steps.get(place)?.kind);
        Some(self.keys.terrain.steps[place].name.get_or_insert(free).clone())
    }

    /// The name of the last step before the roads and rivers, which is a sculpt or becomes one.
    pub fn last_sculpt(&mut self) -> String {
        let place = self.make_way_for(Role::Feature);
        match self.keys.terrain.steps[..place].last() {
            Some(StepKeys {
                name: Some(name),
                muted: false,
                mask: None,
                kind: StepKind::Sculpt(_),
            }) => name.clone(),
            _ => {
                self.add_step(StepKind::Sculpt(SculptKeys {}));
                self.last_sculpt()
            }
        }
    }

    /// The place of the last step of this `kind` that has a painted mask, which is added if there is none.
    pub fn painted_step(&mut self, kind: StepKind) -> usize {
        let is_it = |step: &StepKeys| {
            let is_painted = step.mask.as_ref().is_some_and(|mask| mask.painted == Some(true));
            step.kind.kind() == kind.kind() && is_painted && !step.muted
        };
        self.keys.terrain.steps.iter().rposition(is_it).unwrap_or_else(|| {
            let place = self.add_step(kind);
            self.keys.terrain.steps[place].mask.get_or_insert_default().painted = Some(true);
            place
        })
    }

    /// Adds a lake that brims at a place, and returns its own place in the list. The ground stays as it is.
    pub fn add_lake(&mut self, at: Place) -> usize {
        let keeps_sill = self.keys.terrain.is_eroded().then_some(false);
        self.keys.lakes.push(LakeKeys { keeps_sill, ..LakeKeys::at(at) });
        self.keys.lakes.len() - 1
    }

    /// Moves a river after any brush work, which would otherwise bury it, and returns its new place.
    pub fn surface_river(&mut self, place: usize) -> usize {
        let later = self.keys.terrain.steps.get_mut(place..).unwrap_or_default();
        let is_buried = later.first().is_some_and(StepKeys::is_river)
            && later.iter().any(|it| matches!(it.kind, StepKind::Sculpt(_)));
        if !is_buried {
            return place;
        }
        later.rotate_left(1);
        place + later.len() - 1
    }

    /// Moves to the end the steps that must follow a new one of `role`, and returns its place.
    fn make_way_for(&mut self, role: Role) -> usize {
        if role == Role::Bedrock {
            return 0;
        }
        let steps = &mut self.keys.terrain.steps;
        // One that was put before the land's last step was meant to be weathered by that.
        let first = if role == Role::Land {
            0
        } else {
            steps.iter().rposition(|step| step.role() == Role::Land).unwrap_or(0)
        };
        let follows = |it: &mut StepKeys| {
            it.role() > role && (it.is_course() || role == Role::Land && it.role() == Role::Pad)
        };
        let later = Vec::from_iter(steps.extract_if(first.., follows));
        let place = steps.len();
        steps.extend(later);
        place
    }

    fn free_name(&self, kind: &StepKind) -> String {
        let is_free = |name: &String| {
            !self.brushwork.sculpts.contains_key(name)
                && !self.brushwork.masks.contains_key(name)
                && self.keys.terrain.steps.iter().all(|step| step.name.as_ref() != Some(name))
        };
        (1..).map(|number| kind.numbered_name(number)).find(is_free).unwrap_or_default()
    }

    fn copy_brushwork(&mut self, from: &str, to: &str) {
        fn copy<T: Clone>(all: &mut std::collections::BTreeMap<String, T>, from: &str, to: &str) {
            match all.get(from).cloned() {
                Some(work) => all.insert(to.into(), work),
                None => all.remove(to),
            };
        }
        copy(&mut self.brushwork.sculpts, from, to);
        copy(&mut self.brushwork.masks, from, to);
    }
}
