//! The brush's ring, the handles and the objects' dots, laid on the ground, and what is under the
//! pointer.

use std::f64::consts::TAU;

use egui::{Align2, Color32, Context, FontId, LayerId, Order, Painter, Pos2, Stroke, pos2};
use glam::{DVec2, DVec3, Vec3Swizzles};
use tarnfall_scene::handles::{Handle, Part};
use tarnfall_terrain::{Ray, Surface, Viewpoint};

use super::{ACCENT, UiContext};
use crate::editor::{Editor, OwnedHandle, Owner, Tool, Tools};

/// Points of the screen within which a press takes hold of a handle.
const GRIP: f64 = 11.0;
const RING_STEPS: u32 = 72;
const FAINT: Color32 = Color32::from_rgba_premultiplied(150, 150, 150, 150);
const SHADE: Color32 = Color32::from_black_alpha(110);

pub fn handle_under(
    editor: &Editor,
    tools: &Tools,
    view: &Viewpoint,
    pointer: DVec2,
) -> Option<OwnedHandle> {
    let gap = |owned: OwnedHandle| {
        Some((on_screen(editor, view, owned.handle.position)?.distance(pointer), owned))
    };
    let gaps = tools.handles(editor).into_iter().filter_map(gap);
    gaps.filter(|(gap, _)| *gap <= GRIP)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, handle)| handle)
}

pub fn object_under(editor: &Editor, view: &Viewpoint, pointer: DVec2) -> Option<usize> {
    let (objects, chart) = (editor.draft.keys.objects.iter(), editor.scene.chart());
    let places = objects.map(|it| on_screen(editor, view, it.position.on_map(&chart).ok()?));
    let gaps = places.enumerate().filter_map(|(object, at)| Some((at?.distance(pointer), object)));
    gaps.filter(|(gap, _)| *gap <= GRIP)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, object)| object)
}

pub fn draw(context: &Context, desk: &UiContext<'_>) {
    let (editor, tools, size) = (&*desk.editor, &*desk.tools, context.content_rect().size());
    let view = desk.view_state.viewpoint(&editor.scene, DVec2::new(size.x.into(), size.y.into()));
    let painter = context.layer_painter(LayerId::background());
    let is_free = |at: &Pos2| {
        tools.is_pressed()
            || context.layer_id_at(*at).is_none_or(|it| it.order == Order::Background)
    };
    let pointer =
        context.pointer_hover_pos().filter(is_free).map(|at| DVec2::new(at.x.into(), at.y.into()));
    let target = pointer.and_then(|pointer| {
        tools.target(&editor.scene, Ray { origin: view.eye, direction: view.ray_through(pointer) })
    });
    let place = |at: DVec2| on_screen(editor, &view, at).map(|at| pos2(at.x as f32, at.y as f32));
    let circle = |centre: DVec2, radius: f64, color: Color32| {
        let step = |step: u32| {
            centre + DVec2::from_angle(TAU * f64::from(step) / f64::from(RING_STEPS)) * radius
        };
        line(&painter, (0..=RING_STEPS).map(step).map(place), color);
    };
    let ring = |radius: f64, color: Color32| {
        target.into_iter().for_each(|at| circle(at.xz(), radius, color))
    };
    if let Some(at) = target {
        sounding(&painter, editor, at, pos2(size.x - 14.0, size.y - 60.0));
    }
    let dot = |at: DVec2, radius: f32, color: Color32| {
        place(at).map(|at| painter.circle(at, radius, color, Stroke::new(1.5, SHADE)));
    };
    if tools.tool() == Tool::Object {
        for (index, object) in editor.draft.keys.objects.iter().enumerate() {
            dot(
                object.position.on_map(&editor.scene.chart()).unwrap_or(DVec2::NAN),
                5.0,
                if tools.object == Some(index) { ACCENT } else { Color32::WHITE },
            );
        }
        return;
    }
    let (handles, hovered) = (
        tools.handles(editor),
        pointer.and_then(|pointer| handle_under(editor, tools, &view, pointer)),
    );
    match tools.tool() {
        _ if hovered.is_some() => {}
        _ if tools.is_brushing() => {
            ring(tools.brush.radius, Color32::WHITE);
            ring(tools.brush.radius * (1.0 - tools.brush.falloff).max(0.02), ACCENT);
        }
        Tool::River => ring(tools.river_width / 2.0, Color32::WHITE),
        Tool::Carve => ring(tools.carve_radius, Color32::WHITE),
        _ => {}
    }
    let join = |from: DVec2, to: DVec2| {
        line(&painter, (0..=12).map(|step| place(from.lerp(to, f64::from(step) / 12.0))), FAINT)
    };
    for own in handles.chunk_by(|a, b| a.owner == b.owner) {
        let own = Vec::from_iter(own.iter().map(|owned| owned.handle));
        let at = |part: Part| {
            own.iter()
                .find(|handle| handle.part == part)
                .map_or(DVec2::ZERO, |handle| handle.position)
        };
        let corners = own.iter().filter(|handle| matches!(handle.part, Part::Corner(_))).count();
        for &Handle { part, position } in &own {
            match part {
                Part::Bezier(point @ 1..) => join(at(Part::Bezier(point - 1)), position),
                Part::Width(point) => join(at(Part::Point(point)), position),
                Part::Corner(corner) => join(at(Part::Corner((corner + 1) % corners)), position),
                Part::Rim => circle(at(Part::Centre), at(Part::Centre).distance(position), FAINT),
                Part::Side => {
                    let (centre, east) = (at(Part::Centre), position - at(Part::Centre));
                    for side in [east, east.perp(), -east, -east.perp()] {
                        join(centre + side - side.perp(), centre + side + side.perp());
                    }
                }
                _ => {}
            }
        }
    }
    for owned in handles {
        let is_in_hand = match owned.owner {
            Owner::Lake(place) => tools.lake == Some(place),
            owner => tools.selected == owner.step(),
        };
        let usual_radius = if owned.handle.part.is_main() { 5.0 } else { 3.5 };
        let radius = if Some(owned) == hovered { 7.0 } else { usual_radius };
        dot(owned.handle.position, radius, if is_in_hand { ACCENT } else { Color32::WHITE });
    }
    if let Some([from, to]) = tools.ramp() {
        (0..=16).for_each(|step| dot(from.lerp(to, f64::from(step) / 16.0).xz(), 3.0, ACCENT));
    }
    tools.sketched().iter().take(2).for_each(|it| dot(it.xz(), 5.0, ACCENT));
}

/// The place, height and slope of the ground at `at`, written from its bottom right `corner`.
fn sounding(painter: &Painter, editor: &Editor, at: DVec3, corner: Pos2) {
    let normal = editor.scene.landscape().terrain.resident().normal_at(at.xz()).unwrap_or(DVec3::Y);
    let slope =
        (normal.xz().length() / normal.y / editor.scene.stretch().factor()).atan().to_degrees();
    let text =
        format!("x {:.0} m   z {:.0} m   height {:.1} m   slope {slope:.0}°", at.x, at.z, at.y);
    let text = painter.layout_no_wrap(text, FontId::proportional(13.0), Color32::WHITE);
    let area = Align2::RIGHT_BOTTOM.anchor_size(corner, text.size());
    painter.rect_filled(area.expand(5.0), 4.0, Color32::from_black_alpha(170));
    painter.galley(area.min, text, Color32::WHITE);
}

fn on_screen(editor: &Editor, view: &Viewpoint, at: DVec2) -> Option<DVec2> {
    let height = editor.scene.landscape().terrain.resident().height_near(at)?;
    view.project(DVec3::new(at.x, height, at.y)).filter(|at| at.abs().max_element() < 1e5)
}

/// It breaks where a point is missing, and is edged so that it shows on snow.
fn line(painter: &Painter, points: impl Iterator<Item = Option<Pos2>>, color: Color32) {
    for run in Vec::from_iter(points).split(Option::is_none) {
        for stroke in [Stroke::new(3.0, SHADE), Stroke::new(1.3, color)] {
            painter.line(run.iter().flatten().copied().collect(), stroke);
        }
    }
}
