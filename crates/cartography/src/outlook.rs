//! Where the places of a landscape lie in a picture of it, and whether they can be seen.

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3Swizzles};
use tarnfall_landscape::{Background, Camera, Equirectangular, Landscape, Sky};
use tarnfall_terrain::{Ray, Surface, Viewpoint};

use crate::furniture::Bearings;

/// The sine of the least angle downwards at which a picture still has a scale and a north.
const LEAST_DIP: f64 = 0.25;
/// Of the heights that are looked at between an eye and a place.
const MOST_SIGHT_STEPS: f64 = 2000.0;

/// How a camera's picture is made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lens {
    /// Through its field of view.
    Perspective,
    /// As [`Equirectangular`].
    Panoramic,
}

/// One picture of a landscape.
pub struct Outlook<'a> {
    /// What it shows.
    pub landscape: &'a Landscape,
    /// The landscape's terrain, or the part of it that is in memory.
    pub ground: &'a (dyn Surface + Sync),
    /// Where it is taken from.
    pub camera: Camera,
    /// How.
    pub lens: Lens,
    /// In pixels.
    pub size: UVec2,
    /// What is behind the land.
    pub background: Background,
    /// Whether the sun is well up.
    pub is_day: bool,
    /// Degrees clockwise from −Z to true north.
    pub north: f64,
    /// The share of the route that has been travelled.
    pub travelled: f64,
}

/// From an outlook's landscape to its page.
pub struct Projection<'a> {
    pub outlook: &'a Outlook<'a>,
    pub view: Viewpoint,
    /// If it is a panorama.
    pub all_round: Option<Equirectangular>,
    /// Pixels in a unit of the page.
    pub unit: f64,
    /// Metres. A line of sight that has risen above this meets nothing more.
    highest: f64,
}

/// A line on the page.
#[derive(Default)]
pub struct Sighted {
    pub shown: Vec<Vec<Vec2>>,
    pub hidden: Vec<Vec<Vec2>>,
}

impl<'a> Projection<'a> {
    pub fn new(outlook: &'a Outlook<'a>) -> Self {
        let (camera, size) = (outlook.camera, outlook.size.as_dvec2());
        let all_round =
            (outlook.lens == Lens::Panoramic).then(|| Equirectangular::new(&camera, size));
        Self {
            outlook,
            view: Viewpoint::looking_at(camera.eye, camera.target, camera.fov, size),
            unit: all_round.as_ref().map_or(size.y / 1000.0, Equirectangular::unit),
            all_round,
            highest: outlook.landscape.terrain.bounds().max.y,
        }
    }

    /// In units.
    pub fn page(&self) -> Vec2 {
        (self.outlook.size.as_dvec2() / self.unit).as_vec2()
    }

    /// On the ground at X and Z, or on the water over that.
    pub fn lifted(&self, place: DVec2) -> Option<DVec3> {
        let Outlook { ground, landscape, .. } = self.outlook;
        let height = ground.height_at(place).filter(|_| landscape.shows(place))?;
        Some(landscape.afloat(DVec3::new(place.x, height, place.y)))
    }

    /// `None` behind the eye.
    pub fn on_page(&self, point: DVec3) -> Option<Vec2> {
        let seen = self.outlook.camera.bent(point);
        let pixel = match &self.all_round {
            Some(all_round) => all_round.pixel(seen - self.outlook.camera.eye),
            None => self.view.project(seen)?,
        };
        Some((pixel / self.unit).as_vec2())
    }

    /// `points` on the page, about `step` units apart or more. `shows` says whether one can be seen.
    pub fn trace(&self, points: &[DVec3], step: f32, shows: impl Fn(DVec3) -> bool) -> Sighted {
        let (page, mut sighted) = (self.page(), Sighted::default());
        let mut before: Option<(Vec2, bool)> = None;
        for (index, point) in points.iter().enumerate() {
            let is_near = |at: &Vec2| (*at - page / 2.0).abs().cmple(page).all();
            let Some(at) = self.on_page(*point).filter(is_near) else {
                before = None;
                continue;
            };
            if before.is_some_and(|(last, _)| last.distance(at) < step) && index + 1 < points.len()
            {
                continue;
            }
            // A panorama's ends meet.
            before.take_if(|(last, _)| {
                (last.x - at.x).abs() > page.x / 2.0 && self.all_round.is_some()
            });
            let is_shown = shows(*point);
            let runs = if is_shown { &mut sighted.shown } else { &mut sighted.hidden };
            match (before, runs.last_mut()) {
                (Some((_, was_shown)), Some(run)) if was_shown == is_shown => run.push(at),
                _ => {
                    runs.push(Vec::from_iter(before.map(|(last, _)| last).into_iter().chain([at])))
                }
            }
            before = Some((at, is_shown));
        }
        sighted
    }

    /// Whether a model is seen whole by day, on a floor that type needs no halo against.
    pub fn is_over_pale_floor(&self) -> bool {
        let view = &self.view;
        let Landscape { plinth, sky, terrain, .. } = self.outlook.landscape;
        let is_clear = |corner: DVec2| {
            let ray = Ray { origin: view.eye, direction: view.ray_through(corner * view.viewport) };
            ray.direction.y < -0.1
                && terrain
                    .resident()
                    .cast_ray(ray)
                    .is_none_or(|hit| !self.outlook.landscape.shows(hit.position.xz()))
        };
        let corners = [[0.0, 0.0], [0.3, 0.1], [1.0, 0.0], [0.0, 1.0], [0.2, 0.92], [1.0, 1.0]];
        let is_pale = self.outlook.background == Background::Sky
            && self.outlook.is_day
            && matches!(sky, Sky::Atmosphere(_));
        is_pale && plinth.is_some() && corners.map(DVec2::from).into_iter().all(is_clear)
    }

    /// A summit's coordinates are seldom those of its highest sample, so the last cells hide
    /// nothing, and nor does ground that rises less than a unit of the page over the line.
    pub fn sees(&self, point: DVec3) -> bool {
        let pixel_angle =
            self.all_round.as_ref().map_or(self.view.focal_length.recip(), |own| own.per_pixel().y);
        let leeway = (self.unit * pixel_angle).min(1e-3);
        let (eye, cell) =
            (self.outlook.camera.eye, self.outlook.ground.grid().cell_size().max_element());
        let (seen, (run, span)) =
            (self.outlook.camera.bent(point), ((point - eye).xz().length(), point.distance(eye)));
        if span > self.outlook.landscape.view_distance {
            return false;
        }
        let steps = (2.0 * run / cell).clamp(1.0, MOST_SIGHT_STEPS) as u32;
        let shares = (1..steps).map(|step| f64::from(step) / f64::from(steps));
        let shares = shares.filter(|share| eye.y + (seen.y - eye.y) * share < self.highest);
        !shares.take_while(|share| (1.0 - share) * run > (2.0 * cell).min(0.1 * run)).any(|share| {
            let at = eye.lerp(seen, share);
            let top = |height: f64| self.outlook.camera.bent(at.with_y(height)).y;
            self.outlook
                .ground
                .height_at(at.xz())
                .is_some_and(|it| top(it) > at.y + leeway * span * share)
                && self.outlook.landscape.shows(at.xz())
        })
    }

    /// Those of the ground at the picture's centre.
    pub fn bearings(&self) -> Bearings {
        let Self { view, unit, .. } = self;
        let bounds = self.outlook.landscape.terrain.bounds();
        let ahead = |height: f64| (height - view.eye.y) / view.forward.y;
        let height_under = |height: f64, _| {
            let found =
                self.outlook.ground.height_at((view.eye + view.forward * ahead(height)).xz());
            found.map_or(height, |it| it.midpoint(height))
        };
        let distance = ahead((0..8).fold(bounds.min.y.midpoint(bounds.max.y), height_under));
        if -view.forward.y < LEAST_DIP || distance <= 0.0 {
            return Bearings::default();
        }
        let (east, north) = self.outlook.north.to_radians().sin_cos();
        let way = DVec3::new(east, 0.0, -north);
        Bearings {
            scale: Some(distance / view.focal_length * unit),
            holds_only_at_centre: true,
            ratio: None,
            north: DVec2::new(way.dot(view.right), -way.dot(view.up)).as_vec2().try_normalize(),
        }
    }
}
