//! Finds a sea whose surface was measured, as by lidar or radar, and so is not quite level.

use glam::IVec2;
use tarnfall_terrain::Map;

/// Texels on a side of the squares that are judged.
const BLOCK: i32 = 6;
/// Metres: the greatest standard deviation that counts as noise, and not as relief.
const MOST_NOISE: f32 = 0.6;
/// Standard deviations that the water stands over the mean, which leaves one sample in 3,500,000 dry.
const COVER: f32 = 5.0;
/// Neighbours differ by at least this many standard deviations. In white noise they differ by 1.1,
/// and on a flat shore by next to nothing.
const LEAST_ROUGHNESS: f32 = 0.4;

/// The metres at which water covers the noise, if at least `least_count` of `heights` are noise round
/// 0 and those reach an edge or no-data.
pub fn level(heights: &Map<f32>, least_count: f64) -> Option<f32> {
    let blocks = heights.window().size.as_ivec2() / BLOCK;
    let mut samples = Vec::new();
    let mut steps = Vec::new();
    let mut is_open = false;
    for corner in (0..blocks.y).flat_map(|y| (0..blocks.x).map(move |x| IVec2::new(x, y) * BLOCK)) {
        let texel = |index: i32| corner + IVec2::new(index % BLOCK, index / BLOCK);
        let own = Vec::from_iter((0..BLOCK * BLOCK).filter_map(|index| heights.get(texel(index))));
        let is_noise = own.iter().all(|height| height.abs() <= COVER * MOST_NOISE)
            && own.iter().any(|height| *height < 0.0)
            && own.iter().any(|height| *height > 0.0);
        if is_noise {
            let beyond =
                [IVec2::NEG_ONE, IVec2::splat(2 * BLOCK - 1)].map(|way| heights.get(corner + way));
            is_open |= beyond.iter().any(|height| height.is_none_or(f32::is_nan));
            let pairs = own.chunks(BLOCK as usize).flat_map(|row| row.windows(2));
            steps.extend(pairs.map(|pair| (pair[1] - pair[0]).abs()));
            samples.extend(own);
        }
    }
    let centre = mean(samples.iter().copied());
    let deviation = mean(samples.iter().map(|height| (height - centre).powi(2))).sqrt();
    let is_sea = is_open
        && samples.len() as f64 >= least_count
        && deviation <= MOST_NOISE
        && mean(steps.into_iter()) >= LEAST_ROUGHNESS * deviation;
    is_sea.then(|| (10.0 * (centre + COVER * deviation)).ceil() / 10.0)
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f64;
    (values.map(f64::from).sum::<f64>() / count) as f32
}
