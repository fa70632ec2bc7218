use glam::Vec3;

pub(super) const SIDE: u32 = 128;

const ZENITH: Vec3 = Vec3::new(0.06, 0.16, 0.48);
const LOW_SKY: Vec3 = Vec3::new(0.24, 0.48, 0.95);
const HORIZON: Vec3 = Vec3::new(0.66, 0.82, 1.08);

/// Below the horizon there is only haze, so far ground fades into it without a line.
pub(super) fn radiance(direction: Vec3) -> Vec3 {
    let height = direction.y.max(0.0);
    let blue = ZENITH.lerp(LOW_SKY, (-3.5 * height).exp());
    blue.lerp(HORIZON, (-12.0 * height * height / (height + 0.03)).exp())
}
