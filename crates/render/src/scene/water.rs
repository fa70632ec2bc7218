use glam::Vec3;
use tarnfall_terrain::BezierPath;

use crate::Error;
use crate::error::require;

/// Level water. It reaches the horizon if the terrain's edge dips below it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Water {
    /// The surface's height, in metres.
    pub level: f64,
    /// The strength of the ripples: 0 is a still mirror and 1 a light breeze.
    pub waves: f32,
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
}

impl Water {
    /// A clear lake at `level` metres, lightly rippled and without mist.
    pub fn new(level: f64) -> Self {
        Self {
            level,
            waves: 0.5,
            reflectance: 0.04,
            color: Vec3::new(0.004, 0.022, 0.034),
            absorption: Vec3::new(0.42, 0.13, 0.09),
            glints: 1.0,
            shore: 0.25,
            mist: 0.0,
            mist_height: 3.0,
        }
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
