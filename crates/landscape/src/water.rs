use std::sync::Arc;

use glam::{DVec2, Vec3};
use tarnfall_terrain::{BezierPath, Surface, Terrain};

use crate::error::require;
use crate::{Error, Texture, Wind};

/// Level water. It reaches the horizon if the terrain's edge dips below it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Water {
    /// The surface's height, in metres.
    pub level: f64,
    /// The strength of the waves in [`Wind::BREEZE`]: 0 is a still mirror, 1 ripples, and from 2.5 they have a height.
    pub waves: f32,
    /// Metres from crest to crest of the longest waves.
    pub wave_length: f32,
    /// Metres of depth within which waves break into foam; 0 for none.
    pub surf: f32,
    /// The height in metres at which a bed counts as bottomless, for data with no soundings. Between
    /// that and the surface it falls away ever faster. −∞ leaves the bed as it is.
    pub bottomless_at: f64,
    /// The share reflected looking straight down; it rises to 1 at a grazing angle.
    pub reflectance: f32,
    /// The albedo of bottomless water.
    pub color: Vec3,
    /// Per metre, for each of red, green and blue: light keeps exp(−absorption × metres).
    pub absorption: Vec3,
    /// Multiplies the glints of the sun, moon and lights on the ripples.
    pub glints: f32,
    /// Metres of depth over which the water fades in.
    pub shore: f32,
    /// The share of light that mist takes per metre, at the surface.
    pub mist: f32,
    /// Metres over which the mist thins by a factor of e.
    pub mist_height: f32,
    /// From 0, open, to 1, frozen over. Ice spreads from the shallows.
    pub ice: f32,
}

impl Water {
    /// A clear lake at `level` metres, lightly rippled and without mist.
    pub fn new(level: f64) -> Self {
        Self {
            level,
            waves: 0.5,
            wave_length: 7.0,
            surf: 0.0,
            bottomless_at: f64::NEG_INFINITY,
            reflectance: 0.04,
            color: Vec3::new(0.004, 0.022, 0.034),
            absorption: Vec3::new(0.42, 0.13, 0.09),
            glints: 1.0,
            shore: 0.25,
            mist: 0.0,
            mist_height: 3.0,
            ice: 0.0,
        }
    }

    /// A blue sea at `level` metres, with waves and surf large enough to show round `terrain`.
    pub fn sea(level: f64, terrain: &Terrain) -> Self {
        let cell = terrain.grid().cell_size().min_element() as f32;
        let relief = (terrain.bounds().max.y - level).max(0.0) as f32;
        Self {
            waves: 2.4,
            wave_length: (9.0 * cell).clamp(2.0, 400.0),
            surf: (0.3 * cell).min(0.01 * relief),
            reflectance: 0.02,
            color: Vec3::new(0.002, 0.028, 0.075),
            absorption: Vec3::new(0.42, 0.085, 0.07) / (0.004 * relief).clamp(0.1, 4.0),
            ..Self::new(level)
        }
    }

    /// The same with the waves and the surf that `wind` raises.
    pub fn in_wind(self, wind: Wind) -> Self {
        let strength = wind.in_breezes();
        let waves = (self.waves * strength).min(self.waves.max(8.0));
        let raised = Self { waves, ..self };
        Self { surf: self.surf * strength.min(1.0) + raised.swell() * self.surf.min(1.0), ..raised }
    }

    /// Metres from the level to the highest crests. Waves break before they are steeper than 1 in 7.
    pub fn swell(&self) -> f32 {
        let excess = (self.waves - 2.5).max(0.0) * (1.0 - self.ice);
        (0.022 * excess).min(0.14) * self.wave_length.min(100.0)
    }
}

/// An image that repeats over the [`Water`] and drifts. It is lit as level ground is.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct WaterTexture {
    /// sRGB, with north at the top.
    pub image: Arc<Texture>,
    /// Metres across one repeat. One starts at the origin at time 0.
    pub size: f64,
    /// Metres a second in X and Z.
    pub speed: DVec2,
    /// From 0, unseen, to 1, which hides the bed and the reflection.
    pub opacity: f32,
}

impl WaterTexture {
    /// Half opaque, and drifting east by one repeat in 20 seconds.
    pub fn new(image: Texture, size: f64) -> Self {
        Self { image: Arc::new(image), size, speed: DVec2::X * size / 20.0, opacity: 0.5 }
    }
}

/// How a [`Waterfall`]'s particles are drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum ParticleMode {
    /// Blended after lighting, and faded against what is behind them.
    #[default]
    Soft,
    /// Written to the G-buffer with their transparent texels discarded. There is no mist.
    CutOut,
}

/// Water that runs down a curve.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Waterfall {
    /// It runs from the higher end, never below the ground, and stops at the [`Water`].
    pub path: BezierPath,
    /// Metres across.
    pub width: f32,
    /// Metres a second on a slope of about 20°; steeper parts are faster.
    pub speed: f32,
    /// Particles in the stream, at most 1,000,000.
    pub particles: u32,
    /// A particle's radius, in metres.
    pub particle_size: f32,
    /// How the particles are drawn.
    pub mode: ParticleMode,
    /// Chooses the particles' offsets and speeds.
    pub seed: u32,
    /// Whether a sheet of water runs under the particles.
    pub ribbon: bool,
    /// Whether the ground beside it is dark and glossy.
    pub wet_rock: bool,
    /// Multiplies the droplets thrown up at the foot, 0 to 10.
    pub spray: f32,
    /// Multiplies the mist at the foot, 0 to 10.
    pub mist: f32,
    /// Multiplies the rings and foam where it lands.
    pub foam: f32,
}

impl Waterfall {
    /// A fall of 20,000 particles along `path`, `width` metres across.
    pub fn new(path: BezierPath, width: f32) -> Self {
        Self {
            path,
            width,
            speed: 9.0,
            particles: 20_000,
            particle_size: width * 0.016,
            mode: ParticleMode::Soft,
            seed: 1,
            ribbon: true,
            wet_rock: true,
            spray: 1.0,
            mist: 1.0,
            foam: 1.0,
        }
    }

    /// Spray and mist for a river's fall. The river has its own sheet of water and wet banks.
    pub fn of_river(fall: &tarnfall_terrain::Fall) -> Self {
        let widths_high = ((fall.lip.y - fall.foot.y) / fall.width) as f32;
        Self {
            speed: (9.0 * (fall.width / 13.0).sqrt()) as f32,
            particles: (2500.0 * widths_high).clamp(1500.0, 16_000.0) as u32,
            mist: (0.25 * widths_high).min(1.0),
            ribbon: false,
            wet_rock: false,
            ..Self::new(fall.path.clone(), fall.width as f32)
        }
    }

    /// Fails, naming the field, if one is out of range.
    pub fn check(&self) -> Result<(), Error> {
        let is_length = |metres: f32| (1e-4..=1e5).contains(&metres);
        require(is_length(self.width), "width", "from 0.0001 to 100,000 m")?;
        require(is_length(self.particle_size), "particle_size", "from 0.0001 to 100,000 m")?;
        require(is_length(self.speed), "speed", "from 0.0001 to 100,000 m/s")?;
        require(self.particles <= 1_000_000, "particles", "at most 1,000,000")?;
        require((0.0..=10.0).contains(&self.spray), "spray", "from 0 to 10")?;
        require((0.0..=10.0).contains(&self.mist), "mist", "from 0 to 10")
    }
}
