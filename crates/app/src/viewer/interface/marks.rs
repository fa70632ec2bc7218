//! The brush's ring, a lake's shore, the handles and the objects' dots, laid on the ground, and what is under the
//! pointer.

use std::f64::consts::TAU;

use egui::{Color32, Context, LayerId, Order, Painter, Pos2, Rect, Stroke, StrokeKind, vec2};
use glam::{DVec2, DVec3, Vec3Swizzles};
use tarnfall_scene::handles::{Handle, Part};
use tarnfall_terrain::{Ray, Surface, Viewpoint};

use super::UiContext;
use super::theme::ACCENT;
use crate::editor::{Editor, OwnedHandle, Tool, Tools};

/// Points of the screen within which a press takes hold of a handle.
const GRIP: f64 = 11.0;
/// Of objects.
const MOST_DOTS: usize = 3000;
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
    let gaps = objects(editor, view).map(|(object, at)| (at.distance(pointer), object));
    gaps.filter(|(gap, _)| *gap <= GRIP)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, object)| object)
}

/// Those whose dots lie between two corners on the screen.
pub fn objects_within(editor: &Editor, view: &Viewpoint, [least, most]: [DVec2; 2]) -> Vec<usize> {
    let within = objects(editor, view).filter(|(_, at)| at.clamp(least, most) == *at);
    within.map(|(object, _)| object).collect()
}

/// Each one's place in the list, and that of its dot on the screen.
fn objects(editor: &Editor, view: &Viewpoint) -> impl Iterator<Item = (usize, DVec2)> {
    let (all, chart) = (editor.draft.keys.objects.iter().enumerate(), editor.scene.chart());
    all.filter_map(move |(object, keys)| {
        Some((object, on_screen(editor, view, keys.position.on_map(&chart).ok()?)?))
    })
}

/// Draws over the view, which fills `area`, and returns the point of the ground that is under the pointer.
pub fn draw(context: &Context, desk: &mut UiContext<'_>, area: Rect) -> Option<DVec3> {
    let view = desk
        .view_state
        .viewpoint(&desk.editor.scene, DVec2::new(area.width().into(), area.height().into()));
    let painter = context.layer_painter(LayerId::background()).with_clip_rect(area);
    let is_free = |at: &Pos2| {
        let is_bare = context.layer_id_at(*at).is_none_or(|layer| layer.order == Order::Background);
        desk.tools.is_pressed() || is_bare && area.contains(*at)
    };
    let pointer = context.pointer_hover_pos().filter(is_free).map(|at| at - area.min);
    let pointer = pointer.map(|at| DVec2::new(at.x.into(), at.y.into()));
    let ray = pointer.map(|pointer| Ray { origin: view.eye, direction: view.ray_through(pointer) });
    let target = ray.and_then(|ray| desk.tools.target(&desk.editor.scene, ray));
    let in_window = |at: DVec2| area.min + vec2(at.x as f32, at.y as f32);

    if let Some(at) = target.filter(|_| desk.tools.tool() == Tool::Lake) {
        let stretch = DVec3::ONE.with_y(desk.editor.scene.stretch().factor());
        for piece in
            desk.tools.shore_at(&desk.editor.scene, at.xz()).iter().flat_map(|shore| &shore.pieces)
        {
            line(
                &painter,
                piece.iter().map(|end| view.project(end * stretch).map(in_window)),
                ACCENT,
            );
        }
    }
    if desk.tools.holds_objects() {
        for (object, at) in objects(desk.editor, &view)
            .filter(|(_, at)| area.contains(in_window(*at)))
            .take(MOST_DOTS)
        {
            let color =
                if desk.tools.selection.has_object(object) { ACCENT } else { Color32::WHITE };
            painter.circle(in_window(at), 4.5, color, Stroke::new(1.5, SHADE));
        }
    }
    if let Some([least, most]) = desk.tools.marquee() {
        let marquee = Rect::from_min_max(in_window(least), in_window(most));
        painter.rect(marquee, 0.0, ACCENT.gamma_multiply(0.15), (1.0, ACCENT), StrokeKind::Middle);
    }
    let hovered = pointer.and_then(|pointer| handle_under(desk.editor, desk.tools, &view, pointer));
    let place = |at: DVec2| on_screen(desk.editor, &view, at).map(in_window);
    tool_marks(&painter, desk, &place, target, hovered);
    target
}

/// The brush's ring and the handles. `place` tells where a place on the ground is in the window.
fn tool_marks(
    painter: &Painter,
    desk: &UiContext<'_>,
    place: &dyn Fn(DVec2) -> Option<Pos2>,
    target: Option<DVec3>,
    hovered: Option<OwnedHandle>,
) {
    let (tools, brush) = (&*desk.tools, desk.tools.settings().brush);
    let circle = |centre: DVec2, radius: f64, color: Color32| {
        let step = |step: u32| {
            centre + DVec2::from_angle(TAU * f64::from(step) / f64::from(RING_STEPS)) * radius
        };
        line(painter, (0..=RING_STEPS).map(step).map(place), color);
    };
    let ring = |radius: f64, color: Color32| {
        target.into_iter().for_each(|at| circle(at.xz(), radius, color))
    };
    let dot = |at: DVec2, radius: f32, color: Color32| {
        place(at).map(|at| painter.circle(at, radius, color, Stroke::new(1.5, SHADE)));
    };
    let handles = tools.handles(desk.editor);
    match tools.tool() {
        _ if hovered.is_some() => {}
        _ if tools.is_brushing() => {
            ring(brush.radius, Color32::WHITE);
            ring(brush.radius * (1.0 - brush.falloff).max(0.02), ACCENT);
        }
        Tool::River => ring(f64::from(tools.presets.river.width) / 2.0, Color32::WHITE),
        Tool::Carve => ring(tools.presets.carve_radius, Color32::WHITE),
        _ => {}
    }
    let join = |from: DVec2, to: DVec2| {
        line(painter, (0..=12).map(|step| place(from.lerp(to, f64::from(step) / 12.0))), FAINT)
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
        let is_in_hand = owned.owner.selection() == tools.selection;
        let usual_radius = if owned.handle.part.is_main() { 5.0 } else { 3.5 };
        let radius = if Some(owned) == hovered { 7.0 } else { usual_radius };
        dot(owned.handle.position, radius, if is_in_hand { ACCENT } else { Color32::WHITE });
    }
    if let Some([from, to]) = tools.ramp() {
        (0..=16).for_each(|step| dot(from.lerp(to, f64::from(step) / 16.0).xz(), 3.0, ACCENT));
    }
    tools.sketched().iter().take(2).for_each(|it| dot(it.xz(), 5.0, ACCENT));
}

/// The place, height and slope of the ground at `at`.
pub fn sounding(editor: &Editor, at: DVec3) -> String {
    let normal = editor.scene.landscape().terrain.resident().normal_at(at.xz()).unwrap_or(DVec3::Y);
    let slope =
        (normal.xz().length() / normal.y / editor.scene.stretch().factor()).atan().to_degrees();
    format!("x {:.0} m   z {:.0} m   height {:.1} m   slope {slope:.0}°", at.x, at.z, at.y)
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
