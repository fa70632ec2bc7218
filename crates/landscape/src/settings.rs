use crate::Error;
use crate::error::require;

/// What the water mirrors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Reflection {
    /// The scene from the mirrored camera: exact.
    #[default]
    Planar,
    /// The ground as a cube at the lake's centre sees it, placed by marching each reflected ray.
    Cube,
    /// The sky alone.
    Sky,
}

/// What a picture shows. All but `Color` are read at each pixel's centre.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Channel {
    /// The lit scene.
    #[default]
    Color,
    /// Diffuse colour.
    Albedo,
    /// Unit normals in world axes.
    Normal,
    /// Metres to the nearest opaque surface along the camera's axis. Water is not opaque.
    Depth,
    /// From 0, a mirror, to 1, plain diffuse.
    Roughness,
    /// The shares of the sun and of the sky that arrive.
    Occlusion,
}

/// What shows behind the land. The sky lights it all the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Background {
    /// The sky.
    #[default]
    Sky,
    /// Exactly this sRGB, but for the plinth's shadow.
    Paper([u8; 3]),
    /// Nothing. The plinth's shadow is black, and partly clear.
    Transparent,
}

impl Background {
    /// The sRGB and alpha of what takes the sky's place, if anything does.
    pub fn pixel(self) -> Option<[u8; 4]> {
        match self {
            Self::Sky => None,
            Self::Paper([red, green, blue]) => Some([red, green, blue, u8::MAX]),
            Self::Transparent => Some([0; 4]),
        }
    }
}

/// How a frame is drawn. Any of it may change between frames.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The most that terrain may be off, in pixels of the finished picture.
    pub pixel_error: f64,
    /// Divides the pixel error: 2 is twice as fine.
    pub lod_bias: f64,
    /// Whether skirts close the cracks between chunks.
    pub skirts: bool,
    /// What the water mirrors.
    pub reflection: Reflection,
    /// The reflection's resolution relative to the picture's, 0.1 to 2.
    pub reflection_scale: f64,
    /// Whether clouds, fog, rain and snow are drawn. Without it the clouds still light the land.
    pub weather: bool,
    /// The resolution of clouds and fog relative to the picture's, 0.1 to 1.
    pub weather_scale: f64,
    /// Whether ripples bend what shows through the water.
    pub refraction: bool,
    /// Samples on each side of a pixel, 1 to 4.
    pub supersampling: u32,
    /// Whether edges are smoothed when there is no supersampling.
    pub antialiasing: bool,
    /// Without it clouds and ambient light are smoother, the haze has no shadows, and the ground's textures fade at a third of the distance.
    pub fine_detail: bool,
    /// Multiplies the distances at which the ground's textures fade, 0.1 to 10.
    pub texture_distance: f64,
    /// Multiplies linear light before tone mapping.
    pub exposure: f32,
    /// The share of light that spreads into a glow, 0 to 1.
    pub bloom: f32,
    /// The share of light lost in the corners, 0 to 1.
    pub vignette: f32,
    /// Whether noise of one step hides banding.
    pub dither: bool,
    /// Samples across a tile of a large still, 64 to 4096. It bounds the memory taken.
    pub tile_size: u32,
    /// What shows behind the land.
    pub background: Background,
    /// Multiplies the widths of drawings, for a picture that is part of a larger one.
    pub ink_scale: f32,
    /// Metres of height between contours on the ground; 0 for none.
    pub contours: f32,
    /// What the picture shows.
    pub channel: Channel,
    /// Whether terrain is drawn as the edges of its triangles.
    pub wireframe: bool,
    /// Whether terrain is coloured by its level of detail.
    pub lod_colors: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            pixel_error: 1.5,
            lod_bias: 1.0,
            skirts: true,
            reflection: Reflection::Planar,
            reflection_scale: 1.0,
            weather: true,
            weather_scale: 0.5,
            refraction: true,
            supersampling: 1,
            antialiasing: true,
            fine_detail: true,
            texture_distance: 1.0,
            exposure: 1.0,
            bloom: 0.04,
            vignette: 0.0,
            dither: true,
            tile_size: 2048,
            background: Background::Sky,
            ink_scale: 1.0,
            contours: 0.0,
            channel: Channel::Color,
            wireframe: false,
            lod_colors: false,
        }
    }
}

impl Settings {
    /// Fails, naming the field, if one is out of range.
    pub fn check(&self) -> Result<(), Error> {
        require((0.0..=1e6).contains(&self.pixel_error), "pixel_error", "from 0 to 1e6")?;
        require((1e-3..=1e3).contains(&self.lod_bias), "lod_bias", "from 0.001 to 1000")?;
        require((0.1..=2.0).contains(&self.reflection_scale), "reflection_scale", "from 0.1 to 2")?;
        require((0.1..=1.0).contains(&self.weather_scale), "weather_scale", "from 0.1 to 1")?;
        require((1..=4).contains(&self.supersampling), "supersampling", "from 1 to 4")?;
        require(
            (0.1..=10.0).contains(&self.texture_distance),
            "texture_distance",
            "from 0.1 to 10",
        )?;
        require((0.0..=1e9).contains(&self.exposure), "exposure", "from 0 to 1e9")?;
        require((0.0..=1.0).contains(&self.bloom), "bloom", "from 0 to 1")?;
        require((0.0..=1.0).contains(&self.vignette), "vignette", "from 0 to 1")?;
        require((0.0..=1e5).contains(&self.ink_scale), "ink_scale", "from 0 to 100,000")?;
        require((0.0..=1e6).contains(&self.contours), "contours", "from 0 to 1,000,000")?;
        require((64..=4096).contains(&self.tile_size), "tile_size", "from 64 to 4096")
    }

    /// Whether the picture has a glow.
    pub fn blooms(&self) -> bool {
        self.bloom > 0.0 && self.channel == Channel::Color
    }
}
