//! The high ground of a range, which its rivers have not yet caught up with. Each function takes and
//! gives the rise over the ground that the range stands on.

use glam::FloatExt;

use super::land::{Land, Purpose};
use crate::Error;
use crate::raster::Raster;

/// The share of the way up a range from which it is gentler, and by how much that varies.
const SHOULDER: [f32; 2] = [0.42, 0.25];
/// The share of its broad slopes that the ground above the shoulder loses.
const EASING: f32 = 0.4;
/// The shares of its broad slopes and of its finer ones that a tableland keeps, so that it still drains.
const TABLELAND_SLOPES: [f32; 2] = [0.09, 0.14];
/// As a share of its height: by how much a tableland swells.
const SWELL: f32 = 0.3;

/// Eases the broad slopes above the range's shoulder, and keeps the finer ones. That leaves narrow
/// valleys between broad massifs. The range is `metres` high.
pub(super) fn shouldered(land: &Land, rise: Raster, metres: f64) -> Result<Raster, Error> {
    let top = rise.values.iter().copied().fold(1e-6, f32::max);
    let [shoulder, variation] = SHOULDER;
    let noise = land.broad_noise(Purpose::Shoulders, 0.4, 2)?.resized(rise.size);
    let cut = land.smoothed(&rise, metres / 12.0).combined(&noise, |broad, noise| {
        let above = broad / top - shoulder - variation * noise;
        // A ramp with its corner rounded off.
        EASING * top * above.midpoint(above.hypot(0.1))
    });
    // Low ground keeps its fall, or rivers would pond there.
    Ok(rise.combined(&cut, |rise, cut| rise - cut * (rise / top).smoothstep(0.0, 0.4)))
}

/// Planes off all that is higher than `rim`, to a rolling tableland.
pub(super) fn tabled(land: &Land, rise: Raster, rim: f32) -> Result<Raster, Error> {
    let [broad_share, fine_share] = TABLELAND_SLOPES;
    let broad = land.smoothed(&rise, f64::from(rim) * land.relief / 4.0);
    let tableland = broad.combined(&rise, |broad, own| {
        rim.lerp(own, broad_share) + fine_share * (own - broad) * (own / rim).smoothstep(0.9, 1.3)
    });
    let swell = land.broad_noise(Purpose::Swell, 1.2, 5)?.resized(rise.size);
    let planed = rise.combined(&tableland, f32::min);
    Ok(planed.combined(&swell, |rise, noise| rise * (1.0 + SWELL * (0.5 + noise).max(0.0))))
}
