//! Where the camera is at each time.

mod following;
mod framing;
mod kept;
mod path;
mod standing;

use std::sync::Arc;

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use tarnfall_landscape::{Camera, Landscape};
use tarnfall_terrain::Alignment;
use tarnfall_terrain::{Surface, Terrain};

use framing::Framing;
pub use kept::KeptCameraKeys;
pub use path::CameraPath;
use path::Waypoint;
pub use standing::Stance;

use crate::error::{Problem, Result};
use crate::exaggeration::Stretch;
use crate::place::{Chart, Place};
use crate::schema::macros::keys;
use crate::schema::set;
use crate::schema::values::{
    Amount, Elevation, FieldOfView, FileName, List, Number, Point, Seconds,
};

const DEFAULT_FOV: f64 = 45.0;
/// A longer lens shrinks the far side less, so the land fills more of the picture.
const FRAMING_FOV: f64 = 30.0;
/// Seconds along a track.
const USUAL_FLIGHT: f64 = 12.0;

keys! {
    /// Where pictures are taken from, in the world's coordinates. With no key it frames all the land.
    #[serde(default)]
    #[sets(Stance, usually = Stance::new(DVec2::ZERO))]
    pub struct CameraKeys {
        /// Where it is.
        #[key(unit = "m")]
        pub eye: Option<Point>,
        /// What it looks at.
        #[key(unit = "m")]
        pub target: Option<Point>,
        /// From the top of the picture to the bottom.
        #[key(unit = "°", fitted = "45, or 30 if the eye is not placed")]
        pub fov: Option<FieldOfView>,
        /// A smooth path that starts and ends at rest. It never swings past a waypoint, and holds still
        /// between two that are equal.
        pub path: Vec<WaypointKeys>,
        /// Keeps the eye of a `path` this far over the ground or the water, and a little more where that
        /// smooths the flight.
        #[key(unit = "m", log = [1.0, 1000.0], fitted = "the waypoints' own heights")]
        pub over_ground: Option<Amount>,
        /// Cameras to come back to.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub kept: Vec<KeptCameraKeys>,
        /// The name of one of those, which then takes the place of any other camera.
        pub view: Option<String>,
        /// Stands on the land here, or on any water over it.
        #[key(unit = "m")]
        pub stand: Option<Place>,
        /// Of the eye over that.
        #[key(unit = "m", log = [0.5, 1000.0])]
        pub height: Option<Amount> => height,
        /// From true north. With neither this nor `pitch`, it looks at any `target`.
        #[key(unit = "°", linear = [0.0, 360.0], default = 0)]
        pub heading: Option<Number>,
        /// Above level.
        #[key(unit = "°")]
        pub pitch: Option<Elevation> => pitch,
        /// Stands on the highest sample within this.
        #[key(unit = "m")]
        pub summit: Option<Amount> => summit,
        /// Bends land and sea as the Earth does, with a refraction coefficient of 0.13.
        #[key(fitted = "true for a place in degrees")]
        pub curvature: Option<bool>,
        /// Shows all 360°.
        pub panorama: bool,
        /// Frames all the land from this azimuth and elevation. A turntable starts there.
        #[key(unit = "°")]
        pub orbit: Option<List<Number, 2>>,
        /// Goes once round the target or all the land in this time, or with `stand` turns on the spot.
        /// The scene's clock stands still, so the film loops.
        #[key(unit = "s", log = [1.0, 120.0])]
        pub turntable: Option<Seconds>,
        /// Flies along this vector file's longest track, from behind and above, and ends on the whole of it. An
        /// overlay of that file is drawn as it goes.
        pub follow: Option<FileName>,
        /// Of that flight.
        #[key(unit = "s", default = USUAL_FLIGHT, log = [1.0, 120.0])]
        pub duration: Option<Seconds>,
    }
}

keys! {
    /// One moment of a camera's path.
    #[serde(default)]
    pub struct WaypointKeys {
        /// Later than the waypoint before.
        #[key(unit = "s")]
        pub time: Number,
        /// Where it is.
        #[key(unit = "m", fitted = "that of the waypoint before")]
        pub eye: Option<Point>,
        /// What it looks at.
        #[key(unit = "m", fitted = "that of the waypoint before")]
        pub target: Option<Point>,
        /// From the top of the picture to the bottom.
        #[key(unit = "°", fitted = "that of the waypoint before")]
        pub fov: Option<FieldOfView>,
    }
}

/// What a camera looks at.
pub(crate) struct Subject<'a> {
    pub landscape: &'a Landscape,
    /// What the look is fitted to.
    pub sample: &'a Terrain,
    /// The landscape's terrain without any backdrop.
    pub level: Arc<Terrain>,
    pub stretch: Stretch,
    pub chart: Chart,
    /// Whether the picture needs room for furniture.
    pub is_titled: bool,
    /// Whether it needs more, for a profile.
    pub has_profile: bool,
}

impl CameraKeys {
    /// Holds each part that is given still, along the whole path.
    pub fn hold(&mut self, eye: Option<Point>, target: Option<Point>, fov: Option<FieldOfView>) {
        (self.eye, self.target, self.fov) =
            (eye.or(self.eye), target.or(self.target), fov.or(self.fov));
        if eye.is_some() {
            (self.stand, self.orbit, self.follow, self.view, self.over_ground) = Default::default();
        }
        for it in &mut self.path {
            (it.eye, it.target, it.fov) = (eye.or(it.eye), target.or(it.target), fov.or(it.fov));
        }
    }

    /// Seconds until it comes to rest or round again, if it moves.
    pub fn seconds(&self) -> Option<f64> {
        let flight = self.follow.as_ref().map(|_| self.duration.map_or(USUAL_FLIGHT, f64::from));
        let last = self.path.last().map(|it| it.time.0).filter(|it| *it > 0.0);
        self.turntable.map(f64::from).or(flight).or(last)
    }

    /// The share of a followed track that lies behind at `time` seconds; 1 if none is followed.
    pub fn travelled(&self, time: f64) -> f64 {
        let seconds = self.duration.map_or(USUAL_FLIGHT, f64::from);
        self.follow.as_ref().map_or(1.0, |_| (time / (following::ALONG * seconds)).clamp(0.0, 1.0))
    }

    /// The kept camera that `view` names.
    fn viewed(&self) -> Result<Option<&KeptCameraKeys>> {
        let Some(name) = &self.view else { return Ok(None) };
        let unknown = || Problem::key("camera.view", "expected the name of one of `camera.kept`");
        self.kept.iter().find(|kept| kept.name == *name).map(Some).ok_or_else(unknown)
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.viewed()?;
        if self.orbit.is_some_and(|List([_, elevation])| elevation.0.abs() > 90.0) {
            return Err(Problem::key(
                "camera.orbit",
                "expected an elevation from -90 to 90 degrees",
            ));
        }
        let Some(early) = self.path.windows(2).position(|it| it[0].time.0 >= it[1].time.0) else {
            return Ok(());
        };
        let key = format!("camera.path.{}.time", early + 1);
        Err(Problem::key(&key, "expected a later time than the waypoint before"))
    }

    /// Measured from the terrain's centre. `track` is that of `follow`, and `size` the picture's pixels.
    pub(crate) fn path(
        &self,
        subject: &Subject<'_>,
        track: Option<&[Vec<DVec2>]>,
        size: UVec2,
    ) -> Result<CameraPath> {
        let fov = self.fov.map_or(DEFAULT_FOV, f64::from);
        let waypoints = match (track, self.stand) {
            _ if let Some(kept) = self.viewed()? => {
                let [eye, target] =
                    [kept.eye, kept.target].map(|own| subject.stretch.to_scene(own.into()));
                let camera = Camera::new(eye, target, kept.fov.map_or(DEFAULT_FOV, f64::from));
                vec![Waypoint { time: 0.0, camera }]
            }
            (Some(track), _) => {
                let seconds = self.duration.map_or(USUAL_FLIGHT, f64::from);
                let problem = "too little of the track lies on the ground to follow it";
                following::along(subject, track, seconds, fov, size.as_dvec2())
                    .ok_or_else(|| Problem::key("camera.follow", problem))?
            }
            (None, Some(place)) => {
                vec![Waypoint { time: 0.0, camera: self.standing(subject, place, fov)? }]
            }
            (None, None) => {
                let path = self.placed(subject, size);
                match self.over_ground.filter(|_| !self.path.is_empty()) {
                    Some(height) => kept::over_ground(
                        &path,
                        subject.landscape,
                        height.0 * subject.stretch.factor,
                    ),
                    None => path.waypoints,
                }
            }
        };
        let is_curved = self.curvature.unwrap_or(matches!(self.stand, Some(Place::Degrees(_))));
        let curvature =
            (f64::from(is_curved) * Camera::EARTH_CURVATURE * subject.stretch.factor).min(1e-3);
        Ok(CameraPath {
            waypoints,
            turn: self.turntable.map(f64::from),
            is_standing: self.stand.is_some(),
            curvature,
        })
    }

    fn standing(&self, subject: &Subject<'_>, place: Place, fov: f64) -> Result<Camera> {
        let refusal = |problem: &str| Problem::key("camera.stand", problem);
        let centre = if let Place::Degrees(_) = place {
            subject.stretch.placement.position.xz()
        } else {
            DVec2::ZERO
        };
        let mut stance = Stance::new(subject.chart.locate(place).map_err(refusal)? + centre);
        stance = self.applied_to(stance);
        stance.heading = Some(self.heading.map_or(0.0, f64::from));
        let view = stance.view(subject, Camera::new(DVec3::ZERO, DVec3::NEG_Z, fov));
        let [eye, ahead] = view.ok_or_else(|| refusal("there is no ground there to stand on"))?;
        let target = self.target.filter(|_| self.heading.is_none() && self.pitch.is_none());
        Ok(Camera::new(eye, target.map_or(ahead, |it| subject.stretch.to_scene(it.into())), fov))
    }

    /// By `eye`, `target`, `orbit` and `path` alone, which cannot fail.
    pub(crate) fn placed(&self, subject: &Subject<'_>, size: UVec2) -> CameraPath {
        let staged = subject.staged_view();
        let is_placed = self.eye.is_some() || !self.path.is_empty() || staged.is_some();
        let fov = self.fov.map_or(if is_placed { DEFAULT_FOV } else { FRAMING_FOV }, f64::from);
        let mut camera = match staged {
            Some(view) => {
                let [eye, target] =
                    view.map(|it| subject.stretch.along_up(it, subject.stretch.factor));
                Camera::new(eye, target, fov)
            }
            None if self.is_aimed() => Camera::new(DVec3::Z, DVec3::ZERO, fov),
            None => {
                let framing = Framing::new(subject, size.as_dvec2(), fov);
                let north = subject.chart.north_at(DVec2::ZERO);
                let orbit = self
                    .orbit
                    .map(|List([azimuth, elevation])| DVec2::new(azimuth.0 + north, elevation.0));
                if self.turntable.is_some() { framing.turning(orbit) } else { framing.still(orbit) }
            }
        };
        let place = |camera: &mut Camera, eye: Option<Point>, target: Option<Point>| {
            let local = |point: Point| subject.stretch.to_scene(point.into());
            (camera.eye, camera.target) =
                (eye.map_or(camera.eye, local), target.map_or(camera.target, local));
        };
        place(&mut camera, self.eye, self.target);
        let start = Waypoint { time: 0.0, camera };
        let waypoints = self.path.iter().map(|keys| {
            place(&mut camera, keys.eye, keys.target);
            set(&mut camera.fov, keys.fov);
            Waypoint { time: keys.time.0, camera }
        });
        CameraPath::through(if self.path.is_empty() { vec![start] } else { waypoints.collect() })
    }

    /// Whether it starts with both an eye and a target of its own, so that nothing need be framed.
    fn is_aimed(&self) -> bool {
        let first = self.path.first();
        self.eye.or(first.and_then(|it| it.eye)).is_some()
            && self.target.or(first.and_then(|it| it.target)).is_some()
    }
}

impl Subject<'_> {
    /// The eye and the target for ground that cannot be framed as a model: a wall, or endless land.
    fn staged_view(&self) -> Option<[DVec3; 2]> {
        let (bounds, width) = (self.sample.bounds(), self.sample.grid().extent().max_element());
        if self.landscape.alignment != Alignment::Xz {
            let middle = DVec3::Y * (bounds.min.y + bounds.max.y) / 2.0;
            let view = [middle + DVec3::new(0.55, 1.45, 0.05) * width, middle];
            return Some(view.map(|it| self.landscape.alignment.rotation() * it));
        }
        let eye = DVec3::Y * (bounds.max.y + 0.1 * (bounds.max.y - bounds.min.y) + 0.005 * width);
        let view = [eye, eye + DVec3::new(0.0, -0.2, -1.0) * width / 4.0];
        self.landscape.terrain.as_endless().map(|_| view)
    }
}
