//! The ground's grid and the selected step, in the inspector.

use egui::{Align, Button, CollapsingHeader, Layout, Ui};
use egui_phosphor::regular as icons;
use tarnfall_scene::keys::{
    Amount, CellSize, List, MaskKeys, Number, Positive, RefineKey, StepKind,
};
use tarnfall_scene::schema::Scale;
use tarnfall_terrain::Surface;

use super::UiContext;
use super::form::Form;
use super::widgets::{icon_button, labelled, slider, text_field, title};
use crate::editor::{Editor, Selection, Tool, Tools};
use crate::viewer::action::Action;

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

/// The step at `place`, with its keys and its mask.
pub fn step(ui: &mut Ui, desk: &mut UiContext<'_>, form: &mut Form, place: usize) {
    heading(ui, desk, place);
    let Editor { draft, problem, .. } = &mut *desk.editor;
    let name = draft.keys.terrain.steps[place].name.clone().unwrap_or_default();
    if let (Some(name), _) =
        labelled(ui, "name", |ui| text_field(ui, ui.id().with(("name", place)), &name, ""))
    {
        *problem = draft.rename_step(place, name.trim()).err().map(|error| error.to_string());
    }
    shortcuts(ui, desk.editor, place);
    let section = desk.editor.draft.keys.terrain.steps[place].kind.section();
    form.section(ui, desk.editor, &format!("terrain.steps.{place}"), section, &[]);
    let mask = CollapsingHeader::new("mask").id_salt(place).show(ui, |ui| {
        ui.horizontal(|ui| {
            desk.actions.extend(
                ui.button("Draw or paint it").clicked().then_some(Action::Pick(Tool::Mask)),
            );
            if ui.button("Clear").clicked() {
                desk.editor.draft.keys.terrain.steps[place].mask = None;
            }
        });
        form.section(
            ui,
            desk.editor,
            &format!("terrain.steps.{place}.mask"),
            MaskKeys::section(),
            &[],
        );
    });
    desk.tools.is_mask_open |= mask.body_returned.is_some();
}

fn heading(ui: &mut Ui, desk: &mut UiContext<'_>, place: usize) {
    let steps = &mut desk.editor.draft.keys.terrain.steps;
    let (kind, count) = (steps[place].kind.clone(), steps.len());
    let mut other = None;
    ui.horizontal(|ui| {
        title(
            ui,
            icons::STEPS,
            if matches!(kind, StepKind::Sculpt(_)) { "brush work" } else { kind.kind() },
        );
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if icon_button(ui, icons::TRASH, "Delete") {
                // With the mask tool in hand, Delete would take only the mask.
                desk.actions.extend([Action::Pick(Tool::Look), Action::Delete]);
            }
            desk.actions.extend(
                icon_button(ui, icons::COPY, "Duplicate (Ctrl+D)").then_some(Action::Duplicate),
            );
            if place + 1 < count && icon_button(ui, icons::ARROW_DOWN, "Later") {
                other = Some(place + 1);
            }
            if place > 0 && icon_button(ui, icons::ARROW_UP, "Earlier") {
                other = Some(place - 1);
            }
        });
    });
    ui.weak(kind.section().doc.replace('`', ""));
    if let Some(other) = other {
        steps.swap(place, other);
        desk.actions.push(Action::Select(Selection::Step(other)));
    }
}

/// Sliders for what would otherwise lie deep among its keys.
fn shortcuts(ui: &mut Ui, editor: &mut Editor, place: usize) {
    let step = &mut editor.draft.keys.terrain.steps[place];
    match (&mut step.kind, &mut step.mask) {
        (StepKind::Carve(carve), _) if let Some(&List([_, start, _])) = carve.points.first() => {
            let speed = Scale::Open(editor.scene.land_size().cell / 8.0);
            if let Some(new) = slider(ui, "bed at its start (m)", start.into(), speed) {
                for List([_, height, _]) in &mut carve.points {
                    *height = Number::nearest(f64::from(*height) + new - f64::from(start));
                }
            }
        }
        (StepKind::Level(_), Some(mask)) => {
            let circle = mask.circle.iter_mut().map(|circle| &mut circle.fade);
            for fade in circle.chain(mask.polygon.iter_mut().map(|polygon| &mut polygon.fade)) {
                let scale = Scale::Log(Tools::radii(&editor.scene));
                let given = slider(ui, "fade (m)", fade.map_or(0.0, f64::from), scale);
                *fade = given.map(Amount::nearest).or(*fade);
            }
        }
        _ => {}
    }
}
