//! Finds the sea in heights that do not say where it is.

use glam::IVec2;
use tarnfall_terrain::Map;

use super::noisy_sea;
use crate::depressions;
use crate::land::SourceInfo;

/// The share of the grid that a sea covers at least.
const LEAST_AREA: f64 = 0.015;
/// With a smaller share of land, water would hide all that there is to see.
const LEAST_LAND: f64 = 0.005;
/// As a share of the relief.
const UNEVENNESS: f32 = 1e-4;
const NEIGHBOURS: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

pub enum Sea {
    /// It meets land at `level` metres.
    Shore { level: f32, evidence: &'static str },
    /// There is nothing but its floor.
    Floor,
}

impl Sea {
    pub fn find(heights: &Map<f32>, facts: &SourceInfo) -> Option<Self> {
        let place = facts.contents.georeference.as_ref();
        if place.is_some_and(|place| !place.is_on_earth()) {
            return None;
        }
        let samples = ((heights.window().size - 1) << heights.window().level) + 1;
        let centre = place.and_then(|place| place.centre(samples));
        let is_depression = centre.is_some_and(|at| depressions::holds(at.latitude, at.longitude));
        let floor = level_floor(heights);
        if facts.has_altitudes
            && !is_depression
            && floor.is_none()
            && let Some(level) = noisy_sea::level(heights, LEAST_AREA / share(heights, 1))
            && share(heights, heights.texels().iter().filter(|&&own| own > level).count())
                >= LEAST_LAND
        {
            return Some(Self::Shore { level, evidence: "noise round 0 reaches its edge" });
        }
        // A level floor deep under 0 is where the soundings give out, and not a surface.
        let sounded =
            (facts.has_altitudes && !is_depression && floor.is_none_or(|floor| floor < 0.0))
                .then(|| below_zero(heights));
        let evidence = "a level floor reaches its edge";
        sounded.flatten().or(floor.map(|level| Self::Shore { level, evidence }))
    }
}

fn share(heights: &Map<f32>, count: usize) -> f64 {
    count as f64 / heights.texels().iter().filter(|texel| texel.is_finite()).count() as f64
}

fn below_zero(heights: &Map<f32>) -> Option<Sea> {
    if share(heights, heights.texels().iter().filter(|&&texel| texel >= 0.0).count()) < LEAST_LAND {
        return Some(Sea::Floor);
    }
    let open = heights.regions(|it| it < 0.0).into_iter().filter(|it| it.reaches_edge);
    let evidence = "ground below 0 reaches its edge";
    (share(heights, open.map(|it| it.texels.len()).sum()) >= LEAST_AREA)
        .then_some(Sea::Shore { level: 0.0, evidence })
}

/// The commonest height along the edge, if a broad floor lies at it, with land rising all round.
fn level_floor(heights: &Map<f32>) -> Option<f32> {
    let size = heights.window().size.as_ivec2();
    let place = |index: u32| IVec2::new(index as i32 % size.x, index as i32 / size.x);
    let rows = (0..).zip(heights.texels().chunks(size.x as usize));
    let step =
        |row: i32| if row == 0 || row + 1 == size.y { 1 } else { size.x.max(2) as usize - 1 };
    let edge = rows.flat_map(|(row, heights)| heights.iter().step_by(step(row)));
    let mut edge = Vec::from_iter(edge.copied().filter(|it| it.is_finite()));
    edge.sort_by(f32::total_cmp);
    let level = edge.chunk_by(|a, b| a == b).rev().max_by_key(|run| run.len())?[0];

    // Reprojection leaves a level floor a little uneven.
    let highest = heights.texels().iter().copied().fold(level, f32::max);
    let floor = level - UNEVENNESS * (highest - level)..=level + UNEVENNESS * (highest - level);
    if share(heights, heights.texels().iter().filter(|texel| floor.contains(texel)).count())
        < LEAST_AREA
    {
        return None;
    }
    let (mut inner, mut rising, mut falling) = (0, 0, 0);
    for region in heights.regions(|it| floor.contains(&it)).into_iter().filter(|it| it.reaches_edge)
    {
        for at in region.texels.into_iter().map(place) {
            let around = NEIGHBOURS.map(|to| heights.get(at + to).unwrap_or(f32::NAN));
            inner += usize::from(around.iter().all(|it| floor.contains(it)));
            rising += around.iter().filter(|&it| it > floor.end()).count();
            falling += around.iter().filter(|&it| it < floor.start()).count();
        }
    }
    // Whole metres make terraces of any plain, but the next one up is then about as broad.
    let above = heights.texels().iter().copied().filter(|texel| texel > floor.end());
    let next = above.clone().reduce(f32::min)?;
    let is_terrace = 2 * above.filter(|&it| it == next).count() > inner;
    // Marshes dip below the sea, but a mountain lake has an outflow, and lower ground on the edge.
    let is_lowest = match level.abs() < 1.0 {
        true => rising > falling,
        false => {
            rising > 4 * falling && edge.partition_point(|it| it < floor.start()) * 50 <= edge.len()
        }
    };
    (share(heights, inner) >= LEAST_AREA && is_lowest && !is_terrace).then_some(level)
}
