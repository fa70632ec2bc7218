//! The ground's grid, and the list of steps. The selected one shows its own keys.

use egui::{Align, Button, CollapsingHeader, Layout, RichText, Ui};
use tarnfall_scene::keys::{CellSize, List, MaskKeys, Positive, RefineKey, StepKeys, StepKind};
use tarnfall_terrain::Surface;

use super::UiContext;
use super::form::Form;
use super::widgets::text_field;
use crate::editor::{Editor, Tool};

/// What a step's row asks for.
enum Change {
    Select,
    Remove,
    Duplicate,
    /// With the step at this place.
    Swap(usize),
    Rename(String),
    DrawMask,
}

/// A new grid over the same ground runs the steps again.
pub fn ground(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let (grid, keys) = (desk.editor.scene.ground().grid(), &mut desk.editor.draft.keys.terrain);
    let (cell, extent) = (grid.cell_size(), grid.extent());
    ui.label(format!("{} × {} samples, {} m apart", grid.columns(), grid.rows(), cell.x as f32));
    let is_refined = desk.editor.scene.is_refined();
    let Some(List(size)) = keys.ground.size.filter(|_| !is_refined) else {
        return refining(
            ui,
            &mut keys.ground.refine,
            cell.min_element(),
            desk.editor.scene.source_grid().cell_size().min_element(),
        );
    };
    ui.horizontal(|ui| {
        for (label, factor) in [("Twice as fine", 2.0), ("Half as fine", 0.5)] {
            let cells = size.map(|it| (f64::from(it - 1) * factor).round());
            let button = ui.add_enabled(
                cells.iter().all(|cell| (8.0..=16_384.0).contains(cell)),
                Button::new(label),
            );
            if button.on_hover_text("The same level on another grid").clicked() {
                let [x, z] = [0, 1].map(|axis| Positive::nearest(extent[axis] / cells[axis]));
                keys.scale.cell_size =
                    Some(if x == z { CellSize::Square(x) } else { CellSize::Oblong(List([x, z])) });
                keys.ground.size = Some(List(cells.map(|it| it as u32 + 1)));
            }
        }
    });
}

/// The same for ground that no step can make again. `spacing` and that of its `source` are in metres.
fn refining(ui: &mut Ui, key: &mut Option<RefineKey>, spacing: f64, source: f64) {
    ui.horizontal(|ui| {
        for (label, wanted) in [("Twice as fine", spacing / 2.0), ("Half as fine", spacing * 2.0)] {
            let button = ui.add_enabled((0.1..1.5 * source).contains(&wanted), Button::new(label));
            if button.on_hover_text("Invents detail between the source's samples").clicked() {
                *key =
                    (wanted < 0.99 * source).then(|| RefineKey::Spacing(Positive::nearest(wanted)));
            }
        }
    });
}

pub fn show(ui: &mut Ui, desk: &mut UiContext<'_>, form: &mut Form) {
    let (editor, tools) = (&mut *desk.editor, &mut *desk.tools);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for kind in editor.draft.steps_on_offer(editor.scene.land_size()) {
            let button = ui.add(Button::new(kind.kind()).small());
            if button.on_hover_text(kind.section().doc.replace('`', "")).clicked() {
                tools.finish();
                tools.selected = Some(editor.draft.add_step(kind));
            }
        }
    });
    let count = editor.draft.keys.terrain.steps.len();
    let mut asked = None;
    for place in 0..count {
        let is_selected = tools.selected == Some(place);
        ui.push_id(place, |ui| {
            let step = &mut editor.draft.keys.terrain.steps[place];
            let mut change = ui.horizontal(|ui| row(ui, step, is_selected, place, count)).inner;
            if is_selected {
                change = name(ui, step).or(change);
                own_keys(ui, editor, form, place, &[]);
                let mask =
                    CollapsingHeader::new("Mask").show(ui, |ui| mask(ui, editor, form, place));
                tools.is_mask_open |= mask.body_returned.is_some();
                change = mask.body_returned.flatten().or(change);
                ui.separator();
            }
            asked = change.map(|change| (place, change)).or(asked.take());
        });
    }
    let Editor { draft, problem, scene, .. } = editor;
    let Some((place, change)) = asked else { return };
    tools.finish();
    let steps = &mut draft.keys.terrain.steps;
    match change {
        Change::Select if tools.selected == Some(place) => tools.selected = None,
        Change::Select => {
            tools.selected = Some(place);
            let has_handles = !steps[place].kind.handles(&scene.editing_map()).is_empty();
            let tool = Tool::of(&steps[place]).or(has_handles.then_some(Tool::Move));
            if let Some(tool) = tool.filter(|_| tools.tool() != Tool::Mask) {
                tools.pick(tool);
            }
        }
        Change::Remove => {
            steps.remove(place);
            tools.selected = None;
        }
        Change::Swap(other) => {
            steps.swap(place, other);
            tools.selected = Some(other);
        }
        Change::Duplicate => tools.selected = draft.duplicate_step(place),
        Change::Rename(name) => {
            *problem = draft.rename_step(place, name.trim()).err().map(|it| it.to_string())
        }
        Change::DrawMask => tools.pick(Tool::Mask),
    }
}

/// Those of the kind of the step at `place`, but for the `skipped` ones.
pub fn own_keys(ui: &mut Ui, editor: &mut Editor, form: &mut Form, place: usize, skipped: &[&str]) {
    let section = editor.draft.keys.terrain.steps[place].kind.section();
    form.section(ui, editor, &format!("terrain.steps.{place}"), section, skipped);
}

fn mask(ui: &mut Ui, editor: &mut Editor, form: &mut Form, place: usize) -> Option<Change> {
    let mut change = None;
    ui.horizontal(|ui| {
        change = ui.button("Draw or paint it").clicked().then_some(Change::DrawMask);
        if ui.button("Clear").clicked() {
            editor.draft.keys.terrain.steps[place].mask = None;
        }
    });
    form.section(ui, editor, &format!("terrain.steps.{place}.mask"), MaskKeys::section(), &[]);
    change
}

fn row(
    ui: &mut Ui,
    step: &mut StepKeys,
    is_selected: bool,
    place: usize,
    count: usize,
) -> Option<Change> {
    let mut acts = !step.muted;
    ui.checkbox(&mut acts, "").on_hover_text("Untick to mute it");
    step.muted = !acts;
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let mut button = |label: &str, hint: &str, change: Option<Change>| {
            let button = ui.add_enabled(change.is_some(), Button::new(label).small());
            change.filter(|_| button.on_hover_text(hint).clicked())
        };
        let change = (button("🗙", "Remove", Some(Change::Remove)))
            .or(button("🗐", "Duplicate", Some(Change::Duplicate)))
            .or(button("⏷", "Later", (place + 1 < count).then_some(Change::Swap(place + 1))))
            .or(button("⏶", "Earlier", place.checked_sub(1).map(Change::Swap)));
        let title = RichText::new(step.name.as_deref().unwrap_or(step.kind.kind()));
        let title =
            Button::selectable(is_selected, if acts { title } else { title.strikethrough() })
                .truncate();
        let title = ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(title)).inner;
        change.or(title.clicked().then_some(Change::Select))
    };
    ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner
}

fn name(ui: &mut Ui, step: &StepKeys) -> Option<Change> {
    let what =
        if matches!(step.kind, StepKind::Sculpt(_)) { "brush work" } else { step.kind.kind() };
    let row = ui.horizontal(|ui| {
        let name = text_field(ui, ui.id().with("name"), step.name.as_deref().unwrap_or(""), "name");
        ui.weak(what);
        name
    });
    row.inner.map(Change::Rename)
}
