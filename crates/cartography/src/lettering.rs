//! Labels and furniture for a picture in perspective.

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3Swizzles};
use tarnfall_landscape::{Background, Camera, Equirectangular, Landscape, Sky};
use tarnfall_terrain::{Ray, Surface, Viewpoint};

use crate::artwork::{Area, Artwork, Inks};
use crate::furniture::{Bearings, Furniture};
use crate::labels::{self, Label, Manner, PlacedLabel};
use crate::text::{BOLD, REGULAR, Text};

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
    pub ground: &'a dyn Surface,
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
}

/// All that is written on one picture.
#[derive(Debug, Clone)]
pub struct Lettering {
    artwork: Artwork,
    labels: Vec<PlacedLabel>,
    width: u32,
}

impl Lettering {
    /// A label whose place is out of sight, or that finds no room, is left out. Earlier ones choose first.
    pub fn new(outlook: &Outlook<'_>, labels: &[Label], furniture: &Furniture) -> Self {
        let (camera, size) = (outlook.camera, outlook.size.as_dvec2());
        let (all_round, view) = (
            Equirectangular::new(&camera, size),
            Viewpoint::looking_at(camera.eye, camera.target, camera.fov, size),
        );
        let is_panorama = outlook.lens == Lens::Panoramic;
        let unit = if is_panorama { all_round.unit() } else { size.y / 1000.0 };
        let (mut artwork, mut page) = (Artwork::new(unit as f32), (size / unit).as_vec2());
        let mut inks = Inks::on(outlook.background.pixel());
        if outlook.is_over_pale_floor(&view) && !is_panorama {
            inks.halo[3] = 0;
        }
        if is_panorama {
            page.y -= compass(&mut artwork, &all_round, page.y, outlook.north);
        }
        if !furniture.is_empty() {
            let bearings =
                if is_panorama { Bearings::default() } else { outlook.bearings(&view, unit) };
            furniture.set(page.x).draw(&mut artwork, page, bearings, inks);
        }
        let pixel_angle =
            if is_panorama { all_round.per_pixel().y } else { view.focal_length.recip() };
        let in_sight = labels.iter().filter_map(|label| {
            let height =
                outlook.ground.height_at(label.at).filter(|_| outlook.landscape.shows(label.at))?;
            let point = outlook.landscape.afloat(DVec3::new(label.at.x, height, label.at.y));
            let seen = camera.bent(point);
            let pixel =
                if is_panorama { all_round.pixel(seen - camera.eye) } else { view.project(seen)? };
            let is_in_picture = pixel.cmpge(DVec2::ZERO).all() && pixel.cmple(size).all();
            (is_in_picture && outlook.sees(point, (unit * pixel_angle).min(1e-3)))
                .then_some((label, pixel))
        });
        let labels =
            labels::place(&mut artwork, in_sight, Area::at(Vec2::ZERO, page), Manner::Raised);
        Self { artwork, labels, width: outlook.size.x }
    }

    /// Whether painting would do nothing.
    pub fn is_empty(&self) -> bool {
        self.artwork.is_empty()
    }

    /// Those that are drawn.
    pub fn labels(&self) -> &[PlacedLabel] {
        &self.labels
    }

    /// Over whole premultiplied `rows` of the picture, the first of which is row `top`.
    pub fn paint(&self, rows: &mut [[u8; 4]], top: u32) {
        self.artwork.paint(rows, self.width, top);
    }
}

impl Outlook<'_> {
    /// Whether a model is seen whole by day, on a floor that type needs no halo against.
    fn is_over_pale_floor(&self, view: &Viewpoint) -> bool {
        let Landscape { plinth, sky, terrain, .. } = self.landscape;
        let is_clear = |corner: DVec2| {
            let ray = Ray { origin: view.eye, direction: view.ray_through(corner * view.viewport) };
            ray.direction.y < -0.1
                && terrain
                    .resident()
                    .cast_ray(ray)
                    .is_none_or(|hit| !self.landscape.shows(hit.position.xz()))
        };
        let corners = [[0.0, 0.0], [0.3, 0.1], [1.0, 0.0], [0.0, 1.0], [0.2, 0.92], [1.0, 1.0]];
        let is_pale =
            self.background == Background::Sky && self.is_day && matches!(sky, Sky::Atmosphere(_));
        is_pale && plinth.is_some() && corners.map(DVec2::from).into_iter().all(is_clear)
    }

    /// A summit's coordinates are seldom those of its highest sample, so the last cells hide
    /// nothing, and nor does ground that rises less than `leeway` radians over the line.
    fn sees(&self, point: DVec3, leeway: f64) -> bool {
        let (eye, cell) = (self.camera.eye, self.ground.grid().cell_size().max_element());
        let (seen, (run, span)) =
            (self.camera.bent(point), ((point - eye).xz().length(), point.distance(eye)));
        if span > self.landscape.view_distance {
            return false;
        }
        let steps = (2.0 * run / cell).clamp(1.0, MOST_SIGHT_STEPS) as u32;
        let shares = (1..steps).map(|step| f64::from(step) / f64::from(steps));
        !shares.take_while(|share| (1.0 - share) * run > (2.0 * cell).min(0.1 * run)).any(|share| {
            let at = eye.lerp(seen, share);
            let top = |height: f64| self.camera.bent(at.with_y(height)).y;
            self.ground.height_at(at.xz()).is_some_and(|it| top(it) > at.y + leeway * span * share)
                && self.landscape.shows(at.xz())
        })
    }

    /// Those of the ground at the picture's centre.
    fn bearings(&self, view: &Viewpoint, unit: f64) -> Bearings {
        let bounds = self.landscape.terrain.bounds();
        let ahead = |height: f64| (height - view.eye.y) / view.forward.y;
        let height_under = |height: f64, _| {
            let found = self.ground.height_at((view.eye + view.forward * ahead(height)).xz());
            found.map_or(height, |it| it.midpoint(height))
        };
        let distance = ahead((0..8).fold(bounds.min.y.midpoint(bounds.max.y), height_under));
        if -view.forward.y < LEAST_DIP || distance <= 0.0 {
            return Bearings::default();
        }
        let (east, north) = self.north.to_radians().sin_cos();
        let way = DVec3::new(east, 0.0, -north);
        Bearings {
            scale: Some(distance / view.focal_length * unit),
            holds_only_at_centre: true,
            north: DVec2::new(way.dot(view.right), -way.dot(view.up)).as_vec2().try_normalize(),
        }
    }
}

/// A band of bearings along the foot of a page. Returns its height.
fn compass(artwork: &mut Artwork, all_round: &Equirectangular, foot: f32, north: f64) -> f32 {
    const HEIGHT: f32 = 34.0;
    const POINTS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
    let (top, ink) = (foot - HEIGHT, Inks::DARK.strong);
    let width = (std::f64::consts::TAU / all_round.per_pixel().x) as f32 / artwork.unit;
    artwork.polygon(
        &Area::at(Vec2::new(-1.0, top), Vec2::new(width, HEIGHT) + 2.0).corners(),
        [255, 255, 255, 215],
    );
    for degrees in (0..360_u16).step_by(5) {
        let (east, ahead) = (f64::from(degrees) + north).to_radians().sin_cos();
        let x = all_round.pixel(DVec3::new(east, 0.0, -ahead)).x as f32 / artwork.unit;
        let text = match degrees {
            _ if degrees % 45 == 0 => {
                Some(Text::new(POINTS[usize::from(degrees / 45)], 17.0, BOLD))
            }
            _ if degrees % 15 == 0 && width > 1500.0 => {
                Some(Text::new(&format!("{degrees}°"), 13.0, REGULAR))
            }
            _ => None,
        };
        // A panorama's ends meet, so what one cuts off shows at the other.
        for x in [x - width, x, x + width].into_iter().filter(|x| (-30.0..width + 30.0).contains(x))
        {
            artwork.line(
                &[Vec2::new(x, top), Vec2::new(x, top + if text.is_some() { 8.0 } else { 4.0 })],
                1.1,
                ink,
            );
            text.iter()
                .for_each(|it| artwork.turned_text(it, Vec2::new(x, top + 20.0), 0.0, ink, [0; 4]));
        }
    }
    HEIGHT
}
