//! A smooth surface through the samples, so that a map can be finer than its heights.

use glam::{DVec2, DVec4, IVec2, Vec4Swizzles};
use tarnfall_terrain::{Grid, Map, Surface, Survey, Terrain, Window};

/// The heights under one part of a map.
pub struct Relief {
    grid: Grid,
    heights: Map<f32>,
    /// Texels after which its rows repeat, if they go round the globe.
    period: Option<i32>,
}

/// The ground at one place.
#[derive(Clone, Copy)]
pub struct ReliefSample {
    /// In metres.
    pub height: f64,
    /// Rise over run, in X and Z.
    pub slope: DVec2,
}

impl Relief {
    /// Round all of `places`, at `level`; `None` if they are all off the terrain. With
    /// `columns_in_a_turn`, its east edge joins its west.
    pub fn around(
        terrain: &Terrain,
        places: impl Iterator<Item = DVec2>,
        level: i32,
        columns_in_a_turn: Option<f64>,
    ) -> Option<Self> {
        let grid = terrain.grid();
        let mut window = Self::window_around(grid, places, level)?;
        let period =
            columns_in_a_turn.map(|columns| (columns / window.stride()).round().max(1.0) as i32);
        if period.is_some() {
            window.origin.x = 0;
            window.size.x = (grid.cells().x >> level) + 1;
        }
        Some(Self { grid, heights: Survey::new(terrain).heights(window), period })
    }

    /// The texels of `grid` that are needed for all of `places`, at `level`.
    pub fn window_around(
        grid: Grid,
        places: impl Iterator<Item = DVec2>,
        level: i32,
    ) -> Option<Window> {
        let stride = f64::from(level).exp2();
        let texel = |place: DVec2| (grid.sample_at(place) / stride).floor().as_ivec2();
        let texels = places.filter(|place| place.is_finite()).map(|place| [texel(place); 2]);
        let [min, max] =
            texels.reduce(|[min, max], [texel, _]| [min.min(texel), max.max(texel)])?;
        let origin = min.saturating_sub(IVec2::splat(2)).max(IVec2::ZERO);
        let last = max.saturating_add(IVec2::splat(3)).min((grid.cells() >> level).as_ivec2());
        origin.cmple(last).all().then(|| Window {
            level,
            origin,
            size: (last - origin + 1).as_uvec2(),
        })
    }

    fn window(&self) -> Window {
        self.heights.window()
    }

    /// A place in texels of its level.
    fn texel_at(&self, place: DVec2) -> DVec2 {
        self.grid.sample_at(place) / self.window().stride()
    }

    /// Each sample stands for the square round it, as in the file that it came from.
    pub fn at(&self, place: DVec2) -> Option<ReliefSample> {
        let (window, at) = (self.window(), self.texel_at(place));
        let is_on_grid =
            place.abs().cmple((self.grid.extent() + self.grid.cell_size()) / 2.0).all();
        let last = window.origin + window.size.as_ivec2() - 1;
        let read = |texel: IVec2| {
            let texel =
                self.period.map_or(texel, |period| texel.with_x(texel.x.rem_euclid(period)));
            self.heights.get(texel.clamp(window.origin, last)).filter(|it| it.is_finite())
        };
        let nearest = read(at.round().as_ivec2()).filter(|_| is_on_grid)?;
        let (first, within) = (at.floor().as_ivec2() - 1, at - at.floor());
        let rows = [0, 1, 2, 3].map(|row| {
            let rise = |column| {
                read(first + IVec2::new(column, row)).map_or(0.0, |it| f64::from(it - nearest))
            };
            DVec4::from([0, 1, 2, 3].map(rise))
        });
        let blend =
            |across: DVec4, down: DVec4| DVec4::from(rows.map(|row| row.dot(across))).dot(down);
        let ([across, down], [per_x, per_z]) =
            (within.to_array().map(through), within.to_array().map(rate));
        // The curve overshoots at the foot of a wall, where it would dig below the sea.
        let lowest = rows[1].min(rows[2]).yz().min_element();
        Some(ReliefSample {
            height: f64::from(nearest) + blend(across, down).max(lowest),
            slope: DVec2::new(blend(per_x, down), blend(across, per_z))
                / (self.grid.cell_size() * window.stride()),
        })
    }
}

/// Catmull-Rom's weights.
fn through(t: f64) -> DVec4 {
    let s = 1.0 - t;
    DVec4::new(
        -t * s * s,
        s * (2.0 + 2.0 * t - 3.0 * t * t),
        t * (2.0 + 2.0 * s - 3.0 * s * s),
        -s * t * t,
    ) / 2.0
}

/// Those of a B-spline's slope, which shows less of the grid.
fn rate(t: f64) -> DVec4 {
    let s = 1.0 - t;
    DVec4::new(-s * s, t * (3.0 * t - 4.0), s * (4.0 - 3.0 * s), t * t) / 2.0
}

/// Bilinear, between the texels of `window`.
pub fn blended(texels: &[glam::Vec3], window: Window, at: DVec2) -> glam::Vec3 {
    let (last, at) = (window.size - 1, (at - window.origin.as_dvec2()).max(DVec2::ZERO));
    let read = |x: u32, y: u32| texels[(y.min(last.y) * window.size.x + x.min(last.x)) as usize];
    let (cell, within) = (at.as_uvec2().min(last), at.fract().as_vec2());
    let row = |y: u32| read(cell.x, y).lerp(read(cell.x + 1, y), within.x);
    row(cell.y).lerp(row(cell.y + 1), within.y)
}
