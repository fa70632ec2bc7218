//! Between sRGB bytes and linear RGB.

use std::sync::LazyLock;

use glam::{Vec3, Vec3A};

static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f32 / 255.0 {
        code @ ..=0.04045 => code / 12.92,
        code => ((code + 0.055) / 1.055).powf(2.4),
    })
});

/// Ignores alpha.
pub fn decode([red, green, blue, _]: [u8; 4]) -> Vec3 {
    [red, green, blue].map(|byte| LINEAR[usize::from(byte)]).into()
}

/// Bytes by the square root of the light, which spaces them almost evenly.
static CODES: LazyLock<[u8; 4096]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let code = match (index as f32 / 4095.0).powi(2) {
            light @ ..=0.003_130_8 => 12.92 * light,
            light => 1.055 * light.powf(1.0 / 2.4) - 0.055,
        };
        (code * 255.0 + 0.5) as u8
    })
});

/// Clamps to 0 to 1, and is opaque.
#[inline]
pub fn encode(linear: Vec3) -> [u8; 4] {
    let codes = &*CODES;
    // Adding 2²³ leaves the rounded values in the low bits, all three at once.
    let places = Vec3A::from(linear).max(Vec3A::ZERO).min(Vec3A::ONE).sqrt() * 4095.0 + 8_388_608.0;
    let [red, green, blue] = places.to_array().map(|it| codes[it.to_bits() as usize % 4096]);
    [red, green, blue, u8::MAX]
}
