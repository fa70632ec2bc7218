//! Pictures of what walls and roofs are made of. Each is near white, and a face gives it its colour.

use std::sync::{Arc, LazyLock};

use fastrand::Rng;
use glam::{FloatExt, UVec2, Vec2, Vec3, vec2, vec3};

use crate::patterns::Pattern;
use crate::{Finish, Mipmaps, Texture, srgb};

/// The mean albedo of rubble walling.
pub const STONE: Vec3 = vec3(0.24, 0.22, 0.185);
/// Metres across one repeat of each picture.
pub const REPEAT: f32 = 2.4;
/// The mean brightness of each, which a face's colour must make up for.
const MEAN: f32 = 0.62;
const SIDE: u32 = 256;

/// The colour to give a face so that it has the mean `albedo`.
pub fn tinted(albedo: Vec3) -> Vec3 {
    (albedo / MEAN).min(Vec3::ONE)
}

/// Rough stones in uneven courses.
pub fn rubble() -> Arc<Finish> {
    static FINISH: LazyLock<Arc<Finish>> = LazyLock::new(|| {
        finish(0.95, |at| {
            let warped = at + 0.035 * vec2(noise(2.0 * at), noise(2.0 * at + 0.37));
            let (within, luck) = coursed(warped, vec2(6.0, 12.0), 1.0);
            let inset = (0.5 - (within - 0.5).abs()) * vec2(2.0, 1.0);
            let joint = (inset.x * inset.y).max(0.0).sqrt().smoothstep(0.05, 0.22);
            let stone = (0.75 + 0.6 * luck.x) * (1.1 - 0.25 * within.y + 0.35 * noise(4.0 * at));
            vec3(1.0 + 0.16 * luck.y, 1.0 + 0.07 * luck.y, 1.0) * 0.3.lerp(stone, joint)
        })
    });
    FINISH.clone()
}

/// Rows of tiles or slates, each of which shades the next.
pub fn tiles() -> Arc<Finish> {
    static FINISH: LazyLock<Arc<Finish>> = LazyLock::new(|| {
        finish(0.75, |at| {
            let (within, luck) = coursed(at, vec2(10.0, 8.0), 0.0);
            let lap = 0.45.lerp(1.1, within.y.smoothstep(0.0, 0.3));
            let joint = 0.6.lerp(1.0, (0.5 - (within.x - 0.5).abs()).smoothstep(0.0, 0.1));
            vec3(1.0, 0.92 + 0.16 * luck.y, 1.0)
                * lap
                * joint
                * (0.85 + 0.4 * luck.x + 0.3 * noise(at))
        })
    });
    FINISH.clone()
}

/// Limewash, a little weathered.
pub fn plaster() -> Arc<Finish> {
    static FINISH: LazyLock<Arc<Finish>> = LazyLock::new(|| {
        finish(0.9, |at| Vec3::splat(1.0 + 0.1 * noise(at) + 0.08 * noise(at * vec2(4.0, 1.0))))
    });
    FINISH.clone()
}

fn noise(at: Vec2) -> f32 {
    Pattern::noise().filtered(at, 0.0).x
}

/// The place from 0 to 1 within a block of a wall with `count` of them, and two random shares of that
/// block's own. With no `stagger` each course is shifted by half a block, and with 1 at random.
fn coursed(at: Vec2, count: Vec2, stagger: f32) -> (Vec2, Vec2) {
    let at = at * count;
    let course = at.y.floor().rem_euclid(count.y);
    let along = at.x + 0.5 * course + stagger * Rng::with_seed(course as u64).f32();
    let mut random =
        Rng::with_seed((64.0 * course + along.floor().rem_euclid(count.x)) as u64 + 100);
    (vec2(along, at.y).fract_gl(), vec2(random.f32(), random.f32()))
}

/// `shade` has a mean of about 1.
fn finish(roughness: f32, shade: impl Fn(Vec2) -> Vec3) -> Arc<Finish> {
    let pixel = |index: u32| {
        let at = (vec2((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
        srgb::encode(MEAN * shade(at))
    };
    let texture =
        Texture { size: UVec2::splat(SIDE), pixels: (0..SIDE * SIDE).map(pixel).collect() };
    let texture = Some(Arc::new(Mipmaps::new(texture, 0.0)));
    Arc::new(Finish { texture, roughness, ..Finish::default() })
}
