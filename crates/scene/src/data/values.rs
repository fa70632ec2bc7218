//! Rasters of values on a terrain: from a file, or derived from the ground.

use std::f64::consts::{PI, TAU};

use glam::{DAffine2, DVec2, DVec3, IVec2, UVec2, Vec3};
use rayon::prelude::*;
use tarnfall_formats::Raster;
use tarnfall_terrain::{Grid, Map, Surface, Survey, Terrain, Window};

use crate::error::{Problem, Result};
use crate::place::Chart;
use crate::raster_link::{RasterLink, nearest_value};

/// Cells on a side of values that are shown, at most.
pub const MOST_CELLS: u32 = 4096;
/// The same for hours of sun, which cast the shadows once for each of so many moments.
const MOST_SUN_CELLS: u32 = 1536;
const MOMENTS: u32 = 48;

pub struct Values {
    pub map: Map<f32>,
    /// From X and Z metres to its (column, row).
    pub to_sample: DAffine2,
}

impl Values {
    /// `map` is a whole level of `grid`.
    pub fn on_grid(grid: Grid, map: Map<f32>) -> Self {
        let scale = (grid.cell_size() * map.window().stride()).recip();
        Self {
            to_sample: DAffine2::from_scale_angle_translation(
                scale,
                0.0,
                scale * grid.extent() / 2.0,
            ),
            map,
        }
    }

    /// Its own samples if they lie straight on the terrain, and otherwise the nearest at twice their density.
    pub fn of_raster(raster: &Raster, chart: &Chart) -> Result<Self, Problem> {
        let link = RasterLink::new(raster, chart.grid, chart.georeference.as_ref())?;
        let to_share = DAffine2::from_scale_angle_translation(
            chart.grid.extent().recip(),
            0.0,
            DVec2::splat(0.5),
        );
        let own_size = UVec2::new(raster.columns, raster.rows);
        let window = |size: UVec2| Window { level: 0, origin: IVec2::ZERO, size };
        if let Some(straight) =
            link.as_affine().filter(|_| own_size.max_element() <= MOST_CELLS + 1)
        {
            let map = Map::new(window(own_size), raster.values.clone())?;
            return Ok(Self { map, to_sample: straight * to_share });
        }
        let size = (2.0 * link.span()).as_uvec2().clamp(UVec2::splat(64), UVec2::splat(MOST_CELLS));
        let cells = (size - 1).as_dvec2();
        let value = |index: u32| {
            let sample =
                link.sample_at(UVec2::new(index % size.x, index / size.x).as_dvec2() / cells);
            nearest_value(raster, sample).unwrap_or(f32::NAN)
        };
        let map = Map::new(
            window(size),
            (0..size.element_product()).into_par_iter().map(value).collect(),
        )?;
        Ok(Self { map, to_sample: DAffine2::from_scale(cells) * to_share })
    }

    /// Those that lie on `grid`, thinned if they are many.
    pub fn on_terrain(&self, grid: Grid) -> Vec<f32> {
        const SIDE: u32 = 256;
        let place = |index: u32| {
            (UVec2::new(index % SIDE, index / SIDE).as_dvec2() / f64::from(SIDE - 1) - 0.5)
                * grid.extent()
        };
        let value =
            |place: DVec2| self.map.get(self.to_sample.transform_point2(place).round().as_ivec2());
        (0..SIDE * SIDE)
            .filter_map(|index| value(place(index)))
            .filter(|own| own.is_finite())
            .collect()
    }

    /// In metres.
    pub fn height(terrain: &Terrain) -> Self {
        Self::on_grid(terrain.grid(), terrain.overview(MOST_CELLS))
    }

    /// What `shown` makes of a field that has a value for each sample of `grid`. One that is empty is 0 throughout.
    pub fn of_field(grid: Grid, field: &[f32], shown: fn(f32) -> f32) -> Result<Self> {
        let window = Window::overview(grid.cells(), MOST_CELLS);
        let value = |index: u32| {
            let texel = UVec2::new(index % window.size.x, index / window.size.x);
            let sample = (texel << window.level).min(grid.cells()).as_usizevec2();
            shown(field.get(sample.y * grid.columns() as usize + sample.x).copied().unwrap_or(0.0))
        };
        Ok(Self::on_grid(
            grid,
            Map::new(window, (0..window.size.element_product()).map(value).collect())?,
        ))
    }

    /// In degrees from level.
    pub fn slope(terrain: &Terrain) -> Self {
        Self::of_normals(terrain, |normal| normal.with_y(0.0).length().atan2(normal.y).to_degrees())
    }

    /// The way that it faces, in degrees from true north, which is `north` degrees clockwise from −Z. Level ground has none.
    pub fn aspect(terrain: &Terrain, north: f64) -> Self {
        Self::of_normals(terrain, |normal| match normal.with_y(0.0).length() {
            ..1e-4 => f32::NAN,
            _ => (normal.x.atan2(-normal.z).to_degrees() - north as f32).rem_euclid(360.0),
        })
    }

    /// Hours of direct sun at a `latitude` in degrees, on a `day` of the year, under a clear sky.
    pub fn sun_hours(terrain: &Terrain, latitude: f64, day: f64, north: f64) -> Self {
        let window = Window::overview(terrain.grid().cells(), MOST_SUN_CELLS);
        let normals = Survey::new(terrain).normals(window);
        // Cooper (1969).
        let declination = 23.45_f64.to_radians() * (TAU * (284.0 + day) / 365.0).sin();
        let (latitude, sunset) =
            (latitude.to_radians(), -latitude.to_radians().tan() * declination.tan());
        let step = 2.0 * sunset.clamp(-1.0, 1.0).acos() / f64::from(MOMENTS);
        let add_moment = |mut sums: Vec<u16>, moment: u32| {
            let angle = (f64::from(moment) + 0.5 - f64::from(MOMENTS) / 2.0) * step;
            let (noon, pole) = (declination.cos() * angle.cos(), declination.sin());
            let up = noon * latitude.cos() + pole * latitude.sin();
            let south = noon * latitude.sin() - pole * latitude.cos();
            let to_sun = DVec3::new(-declination.cos() * angle.sin(), up, south)
                .rotate_y(-north.to_radians());
            let light = Survey::new(terrain).sunlight(window, to_sun);
            for ((sum, light), normal) in sums.iter_mut().zip(light.texels()).zip(normals.texels())
            {
                *sum += u16::from(*light) * u16::from(normal.dot(to_sun.as_vec3()) > 0.0);
            }
            sums
        };
        let none = || vec![0_u16; normals.texels().len()];
        let sums = (0..MOMENTS).into_par_iter().with_min_len(6).fold(none, add_moment);
        let sums = sums.reduce(none, |one, other| {
            one.iter().zip(other).map(|(one, other)| one + other).collect()
        });
        let mut map = Survey::new(terrain).heights(window);
        for (value, sum) in
            map.texels_mut().iter_mut().zip(sums).filter(|(height, _)| !height.is_nan())
        {
            *value = (f64::from(sum) / 255.0 * step * 12.0 / PI) as f32;
        }
        Self::on_grid(terrain.grid(), map)
    }

    fn of_normals(terrain: &Terrain, value: impl Fn(Vec3) -> f32 + Sync) -> Self {
        let window = Window::overview(terrain.grid().cells(), MOST_CELLS);
        let (mut map, normals) =
            (Survey::new(terrain).heights(window), Survey::new(terrain).normals(window));
        let known = map
            .texels_mut()
            .par_iter_mut()
            .zip(normals.texels())
            .filter(|(height, _)| !height.is_nan());
        known.for_each(|(own, normal)| *own = value(*normal));
        Self::on_grid(terrain.grid(), map)
    }
}
