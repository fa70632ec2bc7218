//! Sorts point lights into clusters: upright columns on a grid laid over the ground.
//!
//! Lights over a landscape spread in two dimensions, so columns cull about as well as froxels. They
//! do not depend on the camera, so one build serves every view, and the water and particles too.
//! Each list is as long as it needs to be, so no light is ever dropped.

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3Swizzles};

use crate::shader::shader_struct;
use crate::{Error, Light};

const MAX_CLUSTERS: f32 = 65_536.0;
/// The table is sent every frame, so lights that are far apart share coarser clusters.
const MAX_CLUSTERS_PER_LIGHT: f32 = 8.0;
/// Clusters across a typical light, unless there are hundreds. More cull tighter and cost more to build.
const CLUSTERS_PER_LIGHT: f32 = 8.0;
/// Lavapipe ends a shader's loops after 65,535 rounds, without a word.
const MAX_LIGHTS_AT_A_POINT: u32 = 60_000;

shader_struct! {
    pub(crate) struct Grid as ClusterGrid {
        origin: Vec2,
        size: Vec2,
        clusters_per_metre: f32,
        first_cluster: u32,
        unused: Vec2,
    }
}

/// A light's reach, seen from above.
#[derive(Clone, Copy)]
struct Disc {
    light: u32,
    centre: Vec2,
    radius: f32,
}

/// Clusters side by side that one light reaches.
struct Run {
    light: u32,
    first: u32,
    count: u32,
}

impl Run {
    fn clusters(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}

pub(crate) struct Clusters {
    pub grids: [Grid; 2],
    /// Where each cluster's list starts, one more for the end, and then the lists.
    pub table: Vec<u32>,
}

impl Clusters {
    pub fn new(lights: &[&Light], origin: DVec3) -> Result<Self, Error> {
        let disc = |(index, light): (u32, &&Light)| Disc {
            light: index,
            centre: (light.position - origin).xz().as_vec2(),
            radius: light.range,
        };
        let discs = Vec::from_iter((0..).zip(lights).map(disc));
        let radii = discs.iter().map(|disc| disc.radius);
        let split = (radii.clone().fold(f32::MAX, f32::min) * radii.fold(0.0, f32::max)).sqrt();
        let tiers: (Vec<Disc>, Vec<Disc>) = discs.iter().partition(|disc| disc.radius < split);
        let tiers = [tiers.0, tiers.1];
        let small = Grid::around(&tiers[0], 0);
        let grids = [small, Grid::around(&tiers[1], small.end())];

        let mut runs = Vec::with_capacity(4 * discs.len());
        for (grid, discs) in grids.iter().zip(&tiers) {
            discs.iter().for_each(|disc| grid.cover(disc, &mut runs));
        }
        let mut table = vec![0_u32; grids[1].end() as usize + 1];
        for run in &runs {
            table[run.clusters()].iter_mut().for_each(|count| *count += 1);
        }
        let most_in = |grid: &Grid| {
            table[grid.first_cluster as usize..grid.end() as usize].iter().copied().max()
        };
        let crowd = grids.iter().filter_map(most_in).sum();
        if crowd > MAX_LIGHTS_AT_A_POINT {
            return Err(Error::CrowdedLights(crowd));
        }
        // Counts become the ends of the lists, and filling them backwards turns those into starts.
        let mut end = table.len() as u32;
        for count in &mut table {
            end += *count;
            *count = end;
        }
        table.resize(end as usize, 0);
        for run in &runs {
            for cluster in run.clusters() {
                table[cluster] -= 1;
                let entry = table[cluster] as usize;
                table[entry] = run.light;
            }
        }
        Ok(Self { grids, table })
    }
}

impl Grid {
    fn around(discs: &[Disc], first_cluster: u32) -> Self {
        let mut grid = Self { first_cluster, size: Vec2::ONE, ..bytemuck::Zeroable::zeroed() };
        if discs.is_empty() {
            return grid;
        }
        let (mut min, mut max, mut squares) = (Vec2::MAX, Vec2::MIN, 0.0);
        for disc in discs {
            min = min.min(disc.centre - disc.radius);
            max = max.max(disc.centre + disc.radius);
            squares += f64::from(disc.radius).powi(2);
        }
        let typical_radius = (squares / discs.len() as f64).sqrt() as f32;
        // Many lights get coarser clusters, which bounds the table's size.
        let count = discs.len() as f32;
        let across = (1e4 / count).sqrt().clamp(3.0, CLUSTERS_PER_LIGHT).min((2e6 / count).sqrt());
        let most = (MAX_CLUSTERS_PER_LIGHT * count).clamp(4096.0, MAX_CLUSTERS);
        let span = max - min;
        let metres = (2.0 * typical_radius / across)
            .max((span.x / most).sqrt() * span.y.sqrt())
            .max(span.max_element() / most);
        grid.origin = min;
        grid.clusters_per_metre = 1.0 / metres;
        grid.size = (span / metres).floor() + 1.0;
        grid
    }

    fn end(&self) -> u32 {
        self.first_cluster + self.size.element_product() as u32
    }

    /// Adds the clusters that `disc` touches.
    fn cover(&self, disc: &Disc, runs: &mut Vec<Run>) {
        let centre = (disc.centre - self.origin) * self.clusters_per_metre;
        let radius = disc.radius * self.clusters_per_metre;
        let span = |middle: f32, half: f32, size: f32| {
            (middle - half) as u32..(middle + half).min(size - 1.0) as u32 + 1
        };
        for row in span(centre.y, radius, self.size.y) {
            let gap = ((centre.y - row as f32 - 0.5).abs() - 0.5).max(0.0);
            let half_chord = (radius * radius - gap * gap).max(0.0).sqrt();
            let columns = span(centre.x, half_chord, self.size.x);
            let first = self.first_cluster + row * self.size.x as u32 + columns.start;
            runs.push(Run { light: disc.light, first, count: columns.len() as u32 });
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    fn listed_at(clusters: &Clusters, point: Vec2) -> Vec<u32> {
        let list = |grid: &Grid| {
            let at = ((point - grid.origin) * grid.clusters_per_metre).floor();
            if at.min_element() < 0.0 || at.cmpge(grid.size).any() {
                return &[][..];
            }
            let cluster = (grid.first_cluster + (at.y * grid.size.x + at.x) as u32) as usize;
            &clusters.table[clusters.table[cluster] as usize..clusters.table[cluster + 1] as usize]
        };
        clusters.grids.iter().flat_map(list).copied().collect()
    }

    #[test]
    fn each_light_in_reach_is_listed_once_and_few_others_are() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = || Vec2::new(random.f32(), random.f32()) * 400.0;
        let lights: Vec<Light> = (0..3000)
            .map(|index| {
                let range = if index % 50 == 0 { 60.0 } else { 3.0 + (index % 4) as f32 };
                Light::new(point().extend(0.0).xzy().as_dvec3(), Vec3::ONE, 1.0, range)
            })
            .collect();
        let clusters = Clusters::new(&Vec::from_iter(&lights), DVec3::ZERO).unwrap();
        let (mut reaching, mut listed) = (0, 0);
        for at in (0..500).map(|_| point()) {
            let list = listed_at(&clusters, at);
            listed += list.len();
            for (index, light) in (0..).zip(&lights) {
                if light.position.as_vec3().xz().distance(at) < light.range {
                    assert_eq!(list.iter().filter(|&&entry| entry == index).count(), 1);
                    reaching += 1;
                }
            }
        }
        assert!(reaching > 1000 && listed < reaching * 3 / 2, "{listed} for {reaching}");
    }

    #[test]
    fn an_impossible_crowd_is_refused_and_not_thinned() {
        let lights = vec![Light::new(DVec3::ZERO, Vec3::ONE, 1.0, 5.0); 60_001];
        assert_eq!(
            Clusters::new(&Vec::from_iter(&lights), DVec3::ZERO).err(),
            Some(Error::CrowdedLights(60_001))
        );
    }
}
