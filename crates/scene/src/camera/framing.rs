//! A camera for a scene that has none.

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use tarnfall_landscape::{Camera, Sun};
use tarnfall_terrain::{Surface, Survey, Viewpoint, Window};

use super::Subject;

/// The share of the view that is kept clear round a model.
const MARGIN: f64 = 0.04;

/// Of the eye: far enough from the south to show two sides of a plinth, and north is still up.
const MODEL_AZIMUTH: f64 = 169.0;
/// Degrees from which a model may be seen.
const ELEVATIONS: [u8; 5] = [28, 32, 36, 41, 46];

/// The share of the view that a model fills under a title and over a legend.
const TITLED_FILL: DVec2 = DVec2::new(0.92, 0.79);
/// The share of its height that a profile takes, and of the rest that a route fills.
const PROFILE_SHARE: f64 = 0.19;
const ROUTE_FILL: f64 = 0.82;
const TURNING_ELEVATION: f64 = 30.0;

/// All the land, and a picture to hold it.
pub struct Framing {
    points: Vec<DVec3>,
    is_model: bool,
    viewport: DVec2,
    fov: f64,
    fill: DVec2,
    /// How far the land's middle lies above the picture's, as a share of half its height.
    lift: f64,
}

impl Framing {
    pub fn new(subject: &Subject<'_>, viewport: DVec2, fov: f64) -> Self {
        let (landscape, terrain) = (subject.landscape, &*subject.level);
        let (grid, bounds) = (terrain.grid(), terrain.bounds());
        let level = terrain.root_tile().level.saturating_add(1) as i32;
        let window = Window::whole(&grid, level);
        let heights = Survey::new(terrain).heights(window);
        let shore = landscape.water.map_or(f64::MIN, |water| water.level);
        let place = |index: u32| UVec2::new(index % window.size.x, index / window.size.x) << level;
        let points =
            (0..).zip(heights.texels()).map(|(index, &height)| grid.point_of(place(index), height));
        let mut points = Vec::from_iter(
            points.filter(|point| point.y.is_finite() && landscape.shows(point.xz())),
        );
        for ring in landscape.clip.iter().flat_map(|clip| clip.outlines()) {
            let corners = ring.iter().step_by(ring.len() / 2000 + 1);
            points.extend(
                corners.filter_map(|at| Some(DVec3::new(at.x, terrain.height_at(*at)?, at.y))),
            );
        }
        match landscape.plinth {
            Some(_) => points.iter_mut().for_each(|point| point.y = point.y.max(shore)),
            None => points.retain(|point| point.y > shore),
        }
        // The probes may all have fallen in holes or under water.
        if points.len() < if landscape.clip.is_some() { 3 } else { 16 } {
            points.extend([bounds.min, bounds.max]);
        }
        if let Some(plinth) = landscape.plinth.filter(|_| grid == landscape.terrain.grid()) {
            points.extend(Vec::from_iter(
                points.iter().map(|point| point.with_y(bounds.min.y - plinth.depth)),
            ));
        }
        Self::round(subject, points, viewport, fov)
    }

    /// The same for a route through `points`, with some land round it.
    pub fn round_route(
        subject: &Subject<'_>,
        points: Vec<DVec3>,
        viewport: DVec2,
        fov: f64,
    ) -> Self {
        let framing = Self::round(subject, points, viewport, fov);
        Self { fill: framing.fill * ROUTE_FILL, ..framing }
    }

    fn round(subject: &Subject<'_>, points: Vec<DVec3>, viewport: DVec2, fov: f64) -> Self {
        let fill = if subject.is_titled { TITLED_FILL } else { DVec2::splat(1.0 - MARGIN) };
        let lift = if subject.has_profile { PROFILE_SHARE } else { 0.0 };
        let fill = fill - DVec2::Y * lift;
        Self { points, is_model: subject.landscape.plinth.is_some(), viewport, fov, fill, lift }
    }

    /// From well above, and from the side that shows it largest, within a quarter turn of `back`.
    pub fn facing(&self, back: DVec3) -> Camera {
        let azimuth = back.x.atan2(-back.z).to_degrees();
        let at = |step: i8| whole(self, towards_eye(azimuth + 15.0 * f64::from(step), 44.0));
        let distance = |camera: &Camera| camera.eye.distance(camera.target);
        (-6..=6)
            .map(at)
            .min_by(|one, other| distance(one).total_cmp(&distance(other)))
            .unwrap_or(at(0))
    }

    /// From `orbit`, an azimuth and an elevation in degrees. Otherwise from the south, or at an
    /// angle that shows two sides of a plinth.
    pub fn still(&self, orbit: Option<DVec2>) -> Camera {
        if let Some(from) = orbit.or((!self.is_model).then_some(DVec2::new(180.0, 38.0))) {
            return whole(self, towards_eye(from.x, from.y));
        }
        // The eye climbs until the land fills the picture's height as well as its width.
        let at = |elevation: u8| whole(self, towards_eye(MODEL_AZIMUTH, elevation.into()));
        let size = |camera: &Camera| {
            let (back, span) = (camera.eye - camera.target).normalize_and_length();
            back.y / span.powi(2)
        };
        let cameras = ELEVATIONS.into_iter().map(at);
        cameras.max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or_else(|| at(ELEVATIONS[0]))
    }

    /// The same for a camera that goes round its target, and must hold the land from every side.
    pub fn turning(&self, orbit: Option<DVec2>) -> Camera {
        let from = orbit.unwrap_or(DVec2::new(MODEL_AZIMUTH, TURNING_ELEVATION));
        let (min, max) = self
            .points
            .iter()
            .fold((DVec3::MAX, DVec3::MIN), |(min, max), at| (min.min(*at), max.max(*at)));
        let view_from = |azimuth: f64| {
            Viewpoint::looking_at(
                towards_eye(azimuth, from.y),
                DVec3::ZERO,
                self.fov,
                self.viewport,
            )
        };
        let distance = |target: DVec3| {
            let needed = (0..24).map(|step| view_from(15.0 * f64::from(step))).flat_map(|view| {
                let half = self.fill * self.viewport / 2.0 / view.focal_length;
                self.points.iter().map(move |point| point - target).map(move |offset| {
                    (DVec2::new(offset.dot(view.right), offset.dot(view.up)).abs() / half)
                        .max_element()
                        - offset.dot(view.forward)
                })
            });
            needed.fold(1e-3, f64::max)
        };
        // The near side looms, so the picture is fullest when it is aimed a little low.
        let targets = (0..8)
            .map(|step| min.midpoint(max) - DVec3::Y * 0.012 * f64::from(step) * min.distance(max));
        let (target, distance) = targets
            .map(|it| (it, distance(it)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default();
        Camera::new(target + towards_eye(from.x, from.y) * distance, target, self.fov)
    }
}

/// The unit vector from the target to an eye at an azimuth and an elevation in degrees.
fn towards_eye(azimuth: f64, elevation: f64) -> DVec3 {
    let mut bearing = Sun::DAY;
    (bearing.azimuth, bearing.elevation) = (azimuth, elevation);
    bearing.direction()
}

fn whole(&Framing { ref points, viewport, fov, fill, lift, .. }: &Framing, back: DVec3) -> Camera {
    let view = Viewpoint::looking_at(back, DVec3::ZERO, fov, viewport);
    let half = fill * viewport / 2.0 / view.focal_length;
    // Each side of the view is pushed in until it touches the land; the eye is where they meet.
    let fit = |axis: DVec3, half: f64| {
        let reach = |sign: f64| {
            let normal = axis * sign + back * half;
            points.iter().map(|point| point.dot(normal)).fold(f64::MIN, f64::max)
        };
        DVec2::new(reach(1.0) - reach(-1.0), (reach(1.0) + reach(-1.0)) / half) / 2.0
    };
    let centre = points.iter().sum::<DVec3>() / points.len() as f64;
    let (across, upward) = (fit(view.right, half.x), fit(view.up, half.y));
    let mut eye = view.right * across.x + view.up * upward.x + back * across.y.max(upward.y);
    // If the sides set the distance, there is room above and below: share it evenly.
    for _ in 0..4 {
        let rises = points.iter().map(|point| (point - eye).dot(view.up) / (eye - point).dot(back));
        let middle =
            (rises.clone().fold(f64::MAX, f64::min) + rises.fold(f64::MIN, f64::max)) / 2.0;
        eye += view.up
            * (middle - lift * viewport.y / 2.0 / view.focal_length)
            * (eye - centre).dot(back);
    }
    Camera::new(eye, eye - back * (eye - centre).dot(back), fov)
}
