//! Where the maps of the instances' shade lie: cascades from the sun, and one from above.
//!
//! A map is placed on a coarse lattice and its plants hold still, so it is drawn again only when
//! the camera has gone some way, or the sun or the instances have changed. Under a sun that moves, a cascade
//! is drawn for each frame, with only what can shade that.

use glam::{DMat3, DVec2, DVec3, Vec4};
use tarnfall_gpu::{Extent, Rect};
use tarnfall_terrain::{Frustum, Plane};

use super::Preparer;
use crate::instances::{Detail, Query, Selection};
use crate::shader::shared::{CASCADES, SHADOW_OVERHANG};
use crate::targets::{KeptMap, Target};
use crate::view::View;

/// Metres ahead that shadows reach from a camera near the ground.
const USUAL_REACH: f64 = 1400.0;
/// Each cascade reaches this many times as far as the last.
const GROWTH: f64 = 4.0;
/// The least metres from the middle of the map from above to its edge.
const SHELTER_RADIUS: f64 = 96.0;
/// Cascades are blended across their ends, and ripples bend rays, so a slice is taken as this much larger.
const SLICE_MARGIN: f64 = 1.1;
/// A shadow is looked up no further than this from its place in the map.
const FILTER_TEXELS: f64 = 8.0;
pub(super) const FROM_ABOVE: DMat3 = DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::Y);

pub(crate) struct ShadePlan {
    /// Texels across a cascade.
    pub side: u32,
    /// From the nearest, each with the metres ahead at which it ends.
    pub cascades: Vec<(InstanceMap, f64)>,
    pub shelter: Option<InstanceMap>,
}

/// A picture of the instances along one direction.
pub(crate) struct InstanceMap {
    pub volume: Volume,
    pub side: u32,
    /// `None` if it still holds them.
    pub selection: Option<Selection>,
    /// The texels that will be read, if not all are.
    pub area: Option<Rect>,
}

/// A cube that a map covers.
#[derive(Clone, Copy)]
pub(crate) struct Volume {
    /// Its columns are the map's right and down, and the way to the light.
    pub axes: DMat3,
    /// In those axes.
    pub centre: DVec3,
    pub radius: f64,
}

impl ShadePlan {
    pub(super) fn selections(&self) -> impl Iterator<Item = &Selection> {
        self.cascades.iter().map(|(map, _)| map).chain(&self.shelter).flat_map(|map| &map.selection)
    }
}

impl Preparer<'_, '_> {
    /// `mirrors` are the levels of the waters that reflect the `main` view.
    pub(super) fn shade(&mut self, main: &View, mirrors: &[f64]) -> ShadePlan {
        if self.landscape.planting.is_empty() {
            return ShadePlan { side: 1, cascades: Vec::new(), shelter: None };
        }
        let side =
            (self.instances.sight.focal_length as u32 + 100).clamp(512, 2048).next_power_of_two();
        let (ends, mut cascades) = (self.slices(main), Vec::new());
        if let Some(to_sun) = self.tiles.sunlight().shadow_direction() {
            let right = DVec3::Y.cross(to_sun).normalize_or(DVec3::X);
            let axes = DMat3::from_cols(right, right.cross(to_sun), to_sun);
            for (layer, slice) in (0..).zip(ends.windows(2)) {
                let volume = Volume::round(main, slice, axes, 0.0);
                let kept = KeptMap(Target::InstanceShadows, layer);
                let map = match self.frame.is_sun_moving {
                    true => {
                        let area = volume.texels_round(receivers(main, slice, mirrors), side);
                        self.passing_map(kept, volume, side, area, &casters(main, slice, to_sun))
                    }
                    false => self.instance_map(kept, volume, side),
                };
                cascades.push((map, slice[1]));
            }
        }
        let shelter = ends.get(..2).map(|slice| {
            let volume = Volume::round(main, slice, FROM_ABOVE, SHELTER_RADIUS);
            self.instance_map(KeptMap(Target::Shelter, 0), volume, side / 2)
        });
        ShadePlan { side, cascades, shelter }
    }

    pub(super) fn instance_map(&mut self, map: KeptMap, volume: Volume, side: u32) -> InstanceMap {
        let numbers = [
            volume.axes.z_axis.extend(self.instances.sight.focal_length),
            volume.centre.extend(volume.radius),
        ];
        let numbers = numbers.map(|vector| vector.to_array().map(f64::to_bits));
        let is_outdated = self.cache.is_outdated(map, (numbers, side, self.instances.version()));
        let selection =
            is_outdated.then(|| self.instances.select(self.landscape, volume.query(side)));
        InstanceMap { volume, side, selection, area: None }
    }

    /// One that serves only this frame, and so has only an `area`, and no instances beyond `limits`.
    fn passing_map(
        &mut self,
        map: KeptMap,
        volume: Volume,
        side: u32,
        area: Rect,
        limits: &[Plane],
    ) -> InstanceMap {
        let mut query = volume.query(side);
        query.frustum.planes.extend(limits);
        let selection = self.instances.select(self.landscape, query);
        if !selection.jobs.is_empty() {
            self.cache.outdate(map);
        }
        // An empty map is cleared only once.
        let is_outdated = !selection.jobs.is_empty() || self.cache.is_outdated(map, side);
        let area = (!selection.jobs.is_empty()).then_some(area);
        InstanceMap { volume, side, selection: is_outdated.then_some(selection), area }
    }

    /// Metres ahead at which the first cascade starts and each ends; empty if nothing is in range.
    fn slices(&self, main: &View) -> Vec<f64> {
        let (landscape, view) = (self.landscape, main.viewpoint);
        let (planting, ground) = (&landscape.planting, landscape.terrain.bounds());
        let scattered =
            planting.scatters.iter().map(|scatter| ground.max.y + f64::from(2.0 * scatter.size()));
        let placed = (planting.objects.iter()).map(|it| {
            it.instance.position.y + f64::from(it.model.measures().size * it.instance.scale)
        });
        let top = scattered.chain(placed).fold(ground.max.y, f64::max);
        let falls = [DVec2::ZERO, view.viewport].map(|corner| -view.ray_through(corner).y);
        let near = ((view.eye.y - top) / falls[1].max(1e-9)).max(0.0);
        let reaches = planting
            .scatters
            .iter()
            .map(|scatter| 0.7 * self.instances.sight.reach(landscape, scatter));
        let far = (1.4 * (view.eye.y - ground.min.y).abs().max(1.0) / falls[0].max(1e-9))
            .min(USUAL_REACH.max(2.0 * near))
            .min(if planting.objects.is_empty() { reaches.fold(0.0, f64::max) } else { 1e6 });
        let ends = (0..CASCADES as i32)
            .rev()
            .map(|left| far / GROWTH.powi(left))
            .filter(|&end| end > near);
        if far > near { [near].into_iter().chain(ends).collect() } else { Vec::new() }
    }
}

/// Planes round all that can shade the picture, or its mirror image, between the two distances of `slice`:
/// to its left, to its right, behind it, beyond it and under it. A mirror shows what is over the picture,
/// so that is left open.
fn casters(main: &View, slice: &[f64], to_sun: DVec3) -> [Plane; 5] {
    let view = main.viewpoint;
    let (start, end) = (slice[0] / SLICE_MARGIN, slice[1]);
    let rays = main.corner_rays();
    let ahead = DVec3::Y.cross(view.right);
    let spread = 0.5 * view.viewport.x / view.focal_length;
    let below = -view.up - 0.5 * view.viewport.y / view.focal_length * view.forward;
    let outwards =
        [-view.right - spread * ahead, view.right - spread * ahead, -ahead, ahead, below];
    outwards.map(DVec3::normalize).map(|outward| {
        let corners = rays.iter().flat_map(|ray| [start, end].map(|own| own * ray.dot(outward)));
        let towards_sun = SHADOW_OVERHANG * to_sun.dot(outward).max(0.0);
        let reach = corners.fold(f64::MIN, f64::max) + towards_sun + (SLICE_MARGIN - 1.0) * end;
        Plane { normal: -outward, point: view.eye + outward * reach }
    })
}

/// The corners of all that shows between the two distances of `slice`, directly or in one of `mirrors`.
fn receivers(main: &View, slice: &[f64], mirrors: &[f64]) -> Vec<DVec3> {
    let view = main.viewpoint;
    let distances = [slice[0] / SLICE_MARGIN, slice[1]];
    let direct = main.corner_rays().map(|ray| distances.map(|metres| view.eye + ray * metres));
    let direct = direct.as_flattened();
    let mirrored = |&level: &f64| direct.iter().map(move |at| at.with_y(2.0 * level - at.y));
    direct.iter().copied().chain(mirrors.iter().flat_map(mirrored)).collect()
}

impl Volume {
    /// Those of a map with so many a `side` that hold all of `points`, with a margin.
    fn texels_round(&self, points: Vec<DVec3>, side: u32) -> Rect {
        let (side, margin) = (f64::from(side), FILTER_TEXELS / f64::from(side));
        let share = |at: &DVec3| {
            0.5 + 0.5 * (self.axes.transpose() * at - self.centre).truncate() / self.radius
        };
        let least = points.iter().map(share).fold(DVec2::ONE, DVec2::min) - margin;
        let most = points.iter().map(share).fold(DVec2::ZERO, DVec2::max) + margin;
        let [first, end] =
            [least, most].map(|own| (own.clamp(DVec2::ZERO, DVec2::ONE) * side).as_uvec2());
        Rect { x: first.x, y: first.y, extent: Extent::new(end.x - first.x, end.y - first.y) }
    }

    /// Round the whole picture between the two distances of `slice`.
    fn round(main: &View, slice: &[f64], axes: DMat3, least_radius: f64) -> Self {
        let (view, start, end) = (main.viewpoint, slice[0], slice[1]);
        let spread = 0.5 * view.viewport.length() / view.focal_length;
        let ahead = (0.5 * (start + end) * (1.0 + spread * spread)).min(end);
        let radius = (1.08 * (end - ahead).hypot(spread * end)).max(least_radius);
        let radius = ((4.0 * radius.log2()).ceil() / 4.0).exp2();
        // A whole number of texels, so that edges do not crawl.
        let step = radius / 8.0;
        let centre = (axes.transpose() * (view.eye + view.forward * ahead) / step).round() * step;
        Self { axes, centre, radius }
    }

    /// Its centre as shaders have it, and one over its radius.
    pub fn seen_from(&self, origin: DVec3) -> Vec4 {
        (self.centre - self.axes.transpose() * origin).extend(self.radius.recip()).as_vec4()
    }

    fn query(&self, side: u32) -> Query {
        let (centre, DMat3 { x_axis, y_axis, z_axis }) = (self.axes * self.centre, self.axes);
        let wall = |outward: DVec3, reach: f64| Plane {
            normal: -outward,
            point: centre + outward * reach,
        };
        let mut planes =
            Vec::from([x_axis, -x_axis, y_axis, -y_axis, -z_axis].map(|it| wall(it, self.radius)));
        planes.push(wall(z_axis, self.radius + SHADOW_OVERHANG));
        let reach = 1.25 * self.radius + SHADOW_OVERHANG;
        let texel = 2.0 * self.radius / f64::from(side);
        Query {
            frustum: Frustum { planes },
            origin: centre,
            detail: Detail::Map { centre, reach, texel },
        }
    }
}
