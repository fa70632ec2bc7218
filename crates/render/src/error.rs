/// Why a picture could not be made.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The device failed.
    #[error(transparent)]
    Gpu(#[from] tarnfall_gpu::Error),
    /// A value lies outside its range.
    #[error("`{name}` must be {requirement}")]
    Parameter {
        /// The value's name.
        name: &'static str,
        /// The values it accepts.
        requirement: &'static str,
    },
    /// A compiled material does not fit the renderer.
    #[error("{0}; compile the material's GLSL with this version's `cargo xtask compile-material`")]
    Material(String),
    /// The system refused a thread.
    #[error("could not start the background threads: {0}")]
    Threads(String),
    /// More lights overlap than a shader can loop over.
    #[error(
        "{0} lights reach one spot, and the limit is 60,000; spread them or shorten their range"
    )]
    CrowdedLights(u32),
}

pub(crate) fn require(
    holds: bool,
    name: &'static str,
    requirement: &'static str,
) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::Parameter { name, requirement })
}
