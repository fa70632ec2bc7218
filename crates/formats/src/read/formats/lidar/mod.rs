//! LAS and LAZ point clouds, made into a grid of their bare ground or their surface.
//!
//! Opening samples a few runs of points, to choose the cells. The points are then streamed once, and
//! only for the part of the grid that is read.

mod binning;
mod cloud;
mod mending;

use std::sync::Mutex;

use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::geo::Crs;
use crate::read::description::Description;
use crate::read::entry::Entry;
use crate::read::options::ReadOptions;
use crate::read::reader::{Contents, Evidence, Held, Reader, Reading, Request, Role, Samples};
use crate::read::source::Source;
use crate::window::Window;
use crate::{Georeference, Problem, Progress, limits};
use binning::{Bins, Lattice, Returns};
use cloud::{Bounds, Cloud, Point};

pub const READER: Reader = Reader {
    name: "LAS and LAZ",
    extensions: &["las", "laz"],
    role: Role::Cloud,
    sidecars: &[],
    recognise: |source, _| source.head.starts_with(b"LASF").then_some(Evidence::Signature),
    open,
    picture: None,
};

/// Runs of points that are read to judge the rest by.
const PROBES: usize = 6;
/// Sampled points that span less of the stated area than this show that strays have stretched it.
const LEAST_PROBED_AREA: f64 = 0.01;
/// Samples round a crop that are gridded too, so that its edges are mended as they are in the whole.
const CROP_MARGIN: u32 = 32;

/// One run of one cloud, by their indices.
#[derive(Clone, Copy)]
struct RunId {
    cloud: usize,
    run: usize,
}

/// Clouds that make one grid.
struct Gridding {
    clouds: Vec<Cloud>,
    lattice: Lattice,
    returns: Returns,
    /// The width of a cell, in the unit of the heights.
    cell_in_heights: f32,
    options: ReadOptions,
    /// The part of the lattice that is wanted.
    window: Window,
    gridded: Option<Held>,
}

/// What some of the points show of all.
#[derive(Clone, Copy, Default)]
struct Census {
    all: u64,
    ground: u64,
    sound: u64,
    /// Of the sound ones.
    bounds: Bounds,
}

fn open(source: &Source, request: &Request<'_>) -> Result<Contents, Problem> {
    let entries = [std::slice::from_ref(&source.entry), request.companions].concat();
    let mut clouds = open_all(&entries)?;
    let crs = shared_system(&clouds)?;
    let census = take_census(&mut clouds)?;
    let mut description = Description::default();
    let returns = match request.options.surface {
        true => Returns::Highest,
        false if census.ground > 0 => Returns::Ground,
        false => {
            let note = "no point is classed as ground, so the lowest in each cell is taken for it";
            description.notes.push(note.into());
            Returns::Lowest
        }
    };
    let bounds = clouds.iter().fold(Bounds::default(), |all, cloud| all.joined(cloud.bounds));
    let on_ground = Georeference::north_up(bounds.centre(), DVec2::ONE, crs.clone());
    let metres_per_unit = on_ground.cell_size(glam::UVec2::ONE);
    let metres = request.options.cell_size.unwrap_or_else(|| {
        let area: f64 = clouds.iter().map(|cloud| cloud.bounds.area()).sum();
        let count: u64 = clouds.iter().map(Cloud::point_count).sum();
        let used = count as f64 * census.share_of(returns);
        let spacing = (area * metres_per_unit.element_product() / used).sqrt();
        let cell = round_length(spacing * returns.points_per_cell().sqrt());
        let what = if returns == Returns::Highest { "surface" } else { "ground" };
        description.notes.push(format!(
            "its {what} has a point every {spacing:.2} m, so using --cell-size {cell}"
        ));
        DVec2::splat(cell)
    });
    let lattice = Lattice::over(bounds, metres / metres_per_unit)?;
    // Lidar seldom names a vertical system, and its heights are then in the unit of its map.
    let map_unit = if crs.system.is_geographic() { 1.0 } else { crs.system.unit };
    let height_unit = crs.system.height_unit.unwrap_or(map_unit);
    if crs.system.height_unit.is_none() && map_unit != 1.0 {
        let note =
            "its heights are taken to be in the unit of its map; --height-unit says otherwise";
        description.notes.push(note.into());
    }
    description.place_north_up(lattice.first, lattice.step);
    description.metres_per_unit = Some(height_unit);
    description.crs = Some(crs);
    let gridding = Gridding {
        clouds,
        lattice,
        returns,
        cell_in_heights: (metres.max_element() / height_unit) as f32,
        options: *request.options,
        window: Window::whole(lattice.size),
        gridded: None,
    };
    Ok(Contents::new(lattice.size, description, gridding))
}

/// Those that have points.
fn open_all(entries: &[Entry]) -> Result<Vec<Cloud>, Problem> {
    let open = |entry: &Entry| match Cloud::open(entry) {
        Err(problem) if entry.path != entries[0].path => {
            Err(Problem::Unsupported(format!("beside it, {}: {problem}", entry.name())))
        }
        opened => opened,
    };
    let mut clouds = entries.par_iter().map(open).collect::<Result<Vec<_>, _>>()?;
    clouds.retain(|cloud| cloud.point_count() > 0);
    Ok(clouds)
}

fn shared_system(clouds: &[Cloud]) -> Result<Crs, Problem> {
    let mut stating = clouds.iter().filter(|cloud| !cloud.crs.is_guessed);
    let Some(first) = stating.next() else { return Ok(Crs::unstated()) };
    match stating.find(|other| other.crs.system != first.crs.system) {
        None => Ok(first.crs.clone()),
        Some(other) => Err(Problem::Ambiguous(format!(
            "{} and {} are in different coordinate systems; open each alone, or reproject one",
            first.entry.name(),
            other.entry.name()
        ))),
    }
}

fn runs_of(clouds: &[Cloud]) -> Vec<RunId> {
    let of_cloud =
        |cloud: usize| (0..clouds[cloud].run_count()).map(move |run| RunId { cloud, run });
    (0..clouds.len()).flat_map(of_cloud).collect()
}

/// From a few runs, unless those show that the headers cannot be trusted, or have no ground. All points
/// are then read, and the clouds' bounds are put right.
fn take_census(clouds: &mut [Cloud]) -> Result<Census, Problem> {
    let count = |runs: &[RunId]| {
        let of_run = |id: &RunId| Ok(Census::of(clouds[id.cloud].points(id.run, &mut Vec::new())?));
        runs.par_iter().map(of_run).collect::<Result<Vec<_>, Problem>>()
    };
    let all = runs_of(clouds);
    let stride = all.len().div_ceil(PROBES).max(1);
    let mut runs = Vec::from_iter(all.iter().copied().skip(stride / 2).step_by(stride));
    let mut counts = count(&runs)?;
    let is_as_stated = |(id, own): (&RunId, &Census)| {
        let cloud = &clouds[id.cloud];
        let due = LEAST_PROBED_AREA * cloud.bounds.area() / cloud.run_count() as f64;
        cloud.bounds.holds(own.bounds, cloud.precision()) && own.bounds.area() >= due
    };
    let has_ground = counts.iter().any(|own| own.ground > 0);
    if runs.len() < all.len() && !(has_ground && runs.iter().zip(&counts).all(is_as_stated)) {
        counts = count(&all)?;
        runs = all.clone();
    }
    if runs.len() == all.len() {
        clouds.iter_mut().for_each(|cloud| cloud.bounds = Bounds::default());
        for (id, own) in runs.iter().zip(&counts) {
            clouds[id.cloud].bounds = clouds[id.cloud].bounds.joined(own.bounds);
        }
    }
    let total = counts.into_iter().fold(Census::default(), Census::joined);
    if total.sound == 0 {
        return Err(Problem::Unsupported("it has no points, or only noise".into()));
    }
    Ok(total)
}

/// The next of 1, 1.5, 2, 2.5, 3, 4 and 5 times a power of ten, and at least a centimetre.
fn round_length(metres: f64) -> f64 {
    let centimetres = (100.0 * metres).max(1.0);
    let power = 10_f64.powi(centimetres.log10() as i32);
    let steps = [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0];
    steps.into_iter().find(|step| step * power >= centimetres).unwrap_or(10.0) * power / 100.0
}

impl Census {
    fn of(points: impl Iterator<Item = Point>) -> Self {
        let mut census = Self::default();
        for point in points {
            census.all += 1;
            if point.is_noise {
                continue;
            }
            census.sound += 1;
            census.ground += u64::from(point.is_ground);
            census.bounds = census.bounds.joined(Bounds::at(DVec3::xy(point.position)));
        }
        census
    }

    fn joined(self, other: Self) -> Self {
        Self {
            all: self.all + other.all,
            ground: self.ground + other.ground,
            sound: self.sound + other.sound,
            bounds: self.bounds.joined(other.bounds),
        }
    }

    fn share_of(self, returns: Returns) -> f64 {
        let used = if returns == Returns::Ground { self.ground } else { self.sound };
        used as f64 / self.all as f64
    }
}

impl Gridding {
    fn grid(&self, progress: Progress<'_>) -> Result<Held, Problem> {
        let lattice = self.lattice.part(self.window);
        limits::grid_size(lattice.size.x.into(), lattice.size.y.into())?;
        self.options.check_room(lattice.size, Bins::bytes(lattice))?;
        let mut runs = runs_of(&self.clouds);
        runs.retain(|id| lattice.window_of(self.clouds[id.cloud].bounds).is_some());
        let binned = Mutex::new((Bins::new(lattice, self.returns), 0.0));
        runs.par_iter().try_for_each_init(<(Vec<_>, Vec<_>)>::default, |(bytes, hits), id| {
            lattice.find_hits(self.clouds[id.cloud].points(id.run, bytes)?, self.returns, hits);
            let mut guard = binned.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            let (bins, done) = &mut *guard;
            bins.add(hits);
            *done += 1.0;
            progress(*done / runs.len() as f64);
            Ok::<_, Problem>(())
        })?;
        let (bins, _) = binned.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner);
        let tiles = self.clouds.iter().filter_map(|cloud| lattice.window_of(cloud.bounds));
        let unsurveyed = mending::unsurveyed(bins.coverage(), lattice.size, tiles);
        let mut values = bins.into_heights(self.cell_in_heights)?;
        for (value, _) in values.iter_mut().zip(unsurveyed).filter(|(_, is_blank)| *is_blank) {
            *value = f32::NAN;
        }
        Ok(Held { size: lattice.size, values })
    }
}

impl Samples for Gridding {
    fn read(&mut self, reading: Reading<'_>) -> Result<Vec<f32>, Problem> {
        let gridded = self.gridded.take().map_or_else(|| self.grid(reading.progress), Ok)?;
        let window = reading.window.counted_from(self.window.start);
        self.gridded.insert(gridded).read(Reading { window, ..reading })
    }

    fn focus(&mut self, window: Window) {
        let start = window.start.saturating_sub(glam::UVec2::splat(CROP_MARGIN));
        self.window = Window { start, end: (window.end + CROP_MARGIN).min(self.lattice.size) };
    }
}
