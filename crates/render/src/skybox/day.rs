use glam::Vec3;

pub(super) const SIDE: u32 = 128;

const ZENITH: Vec3 = Vec3::new(0.06, 0.15, 0.42);
const LOW_SKY: Vec3 = Vec3::new(0.14, 0.33, 0.78);
const HORIZON: Vec3 = Vec3::new(0.5, 0.68, 1.0);

/// Below the horizon there is only haze, so far ground fades into it without a line.
pub(super) fn radiance(direction: Vec3) -> Vec3 {
    let height = direction.y.max(0.0);
    let blue = ZENITH.lerp(LOW_SKY, (-3.5 * height).exp());
    blue.lerp(HORIZON, (-16.0 * height * height / (height + 0.03)).exp())
}
