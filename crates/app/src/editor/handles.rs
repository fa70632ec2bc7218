//! The handles of the tool in hand, and what dragging one does to the draft.

use glam::DVec2;
use tarnfall_scene::Draft;
use tarnfall_scene::handles::{Handle, Part, place_at};
use tarnfall_scene::keys::{Place, StepKeys};

use super::{Editor, Selection, Tool};

/// A handle, and what it belongs to.
#[derive(Clone, Copy, PartialEq)]
pub struct OwnedHandle {
    pub owner: Owner,
    pub handle: Handle,
}

/// Each by its place in its list.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Step(usize),
    /// The mask of that step.
    Mask(usize),
    Lake(usize),
    Farmland(usize),
    /// The line of that scatter.
    Row(usize),
}

impl Owner {
    pub fn step(self) -> Option<usize> {
        match self {
            Self::Step(place) | Self::Mask(place) => Some(place),
            _ => None,
        }
    }

    pub fn selection(self) -> Selection {
        match self {
            Self::Step(place) | Self::Mask(place) => Selection::Step(place),
            Self::Lake(place) => Selection::Lake(place),
            Self::Farmland(place) => Selection::Farmland(place),
            Self::Row(place) => Selection::Scatter(place),
        }
    }

    /// The points of farmland or of a row, and the fewest that it may have.
    fn points(self, draft: &mut Draft) -> Option<(&mut Vec<Place>, usize)> {
        match self {
            Self::Farmland(place) => Some((&mut draft.keys.farmland.get_mut(place)?.points, 3)),
            Self::Row(place) => {
                Some((&mut draft.keys.scatter.get_mut(place)?.along.as_mut()?.points, 2))
            }
            _ => None,
        }
    }
}

impl OwnedHandle {
    /// Those of `tool`, with the step at `selected` in hand.
    pub fn all(editor: &Editor, tool: Tool, selected: Option<usize>) -> Vec<Self> {
        let keys = &editor.draft.keys;
        let map = editor.scene.editing_map();
        let mut all = Vec::new();
        let mut add = |owner: Owner, handles: Vec<Handle>| {
            let is_selected = owner.step().is_some() && owner.step() == selected;
            let is_shown = |handle: &Handle| is_selected || !matches!(handle.part, Part::Width(_));
            all.extend(handles.into_iter().filter(is_shown).map(|handle| Self { owner, handle }));
        };
        if matches!(tool, Tool::Lake | Tool::Move) {
            for (place, lake) in keys.lakes.iter().enumerate() {
                let handle =
                    map.locate(lake.at).map(|position| Handle { part: Part::Centre, position });
                add(Owner::Lake(place), Vec::from_iter(handle));
            }
        }
        if matches!(tool, Tool::Farm | Tool::Move) {
            for (place, farmland) in keys.farmland.iter().enumerate() {
                add(Owner::Farmland(place), map.handles_of(&farmland.points, Part::Corner));
            }
        }
        if matches!(tool, Tool::Row | Tool::Move) {
            for (place, scatter) in keys.scatter.iter().enumerate() {
                let points = scatter.along.as_ref().map_or(&[][..], |along| &along.points);
                add(Owner::Row(place), map.handles_of(points, Part::Point));
            }
        }
        for (place, step) in keys.terrain.steps.iter().enumerate().filter(|(_, step)| !step.muted) {
            let is_own = tool == Tool::Move || Tool::of(step) == Some(tool);
            let shows_mask = match tool {
                Tool::Pad | Tool::Move => is_own,
                _ => tool == Tool::Mask && selected == Some(place),
            };
            if is_own {
                add(Owner::Step(place), step.kind.handles(&map));
            }
            if let Some(mask) = step.mask.as_ref().filter(|_| shows_mask) {
                add(Owner::Mask(place), mask.handles(&map));
            }
        }
        all
    }

    pub fn move_to(&mut self, editor: &mut Editor, position: DVec2) {
        let handle = Handle { position, ..self.handle };
        let map = editor.scene.editing_map();
        if let (Owner::Step(place), Part::Point(_)) = (self.owner, handle.part) {
            self.owner = Owner::Step(editor.draft.surface_river(place));
        }
        if let Some((points, _)) = self.owner.points(&mut editor.draft) {
            return handle.move_in(points);
        }
        let keys = &mut editor.draft.keys;
        let step = self.owner.step().and_then(|place| keys.terrain.steps.get_mut(place));
        match (self.owner, step) {
            (Owner::Lake(place), _) if place < keys.lakes.len() => {
                keys.lakes[place].at = place_at(position);
            }
            (Owner::Step(_), Some(step)) => step.kind.move_handle(handle, &map),
            (Owner::Mask(_), Some(StepKeys { mask: Some(mask), .. })) => {
                mask.move_handle(handle, &map);
            }
            _ => {}
        }
    }

    /// Takes out the point, or all that it belongs to if too little would be left.
    pub fn remove(self, draft: &mut Draft) {
        let Some(place) = self.owner.step() else {
            let shorten = |(points, least)| self.handle.part.remove_from(points, least);
            if !self.owner.points(draft).is_some_and(shorten) {
                self.owner.selection().remove(draft);
            }
            return;
        };
        let step = &mut draft.keys.terrain.steps[place];
        // A pad with no shape would level all the land.
        let needs_its_mask = Tool::of(step) == Some(Tool::Pad);
        let stays = match (self.owner, &mut step.mask) {
            (Owner::Mask(_), Some(mask)) => mask.remove_handle(self.handle.part) || !needs_its_mask,
            _ => step.kind.remove_handle(self.handle.part),
        };
        if !stays {
            draft.keys.terrain.steps.remove(place);
        }
    }

    /// Adds a point to the line or the polygon of `handles` that it lengthens least.
    pub fn insert(handles: &[Self], draft: &mut Draft, position: DVec2) -> Option<Self> {
        let detour = |pair: &&[Self]| {
            let [from, to] = [pair[0].handle.position, pair[1].handle.position];
            from.distance(position) + position.distance(to) - from.distance(to)
        };
        let is_leg =
            |pair: &&[Self]| matches!(pair[1].handle.part, Part::Point(1..) | Part::Corner(1..));
        let mut new =
            handles.windows(2).filter(is_leg).min_by(|a, b| detour(a).total_cmp(&detour(b)))?[1];
        new.handle.position = position;
        if let Some((points, _)) = new.owner.points(draft) {
            return new.handle.insert_in(points).then_some(new);
        }
        let step = &mut draft.keys.terrain.steps[new.owner.step()?];
        let is_inserted = match new.owner {
            Owner::Mask(_) => step.mask.as_mut()?.insert_handle(new.handle),
            _ => step.kind.insert_handle(new.handle),
        };
        is_inserted.then_some(new)
    }
}
