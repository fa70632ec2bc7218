// The one list of what Rust and GLSL share. The render crate makes constants of it, and
// `cargo xtask compile-shaders` makes `shaders/lib/shared.glsl`.
shared! {
    // Worlds store compiled materials, so what `terrain.frag` uses keeps its number for good.
    bindings {
        FRAME: Frame = 0;
        VIEW: View = 1;
        CLUSTER_GRIDS: ClusterGrids = 2;
        CLUSTER_TABLE: cluster_table = 3;
        NOISE_TEXTURE: noise_texture = 4;
        SKYBOX: skybox = 5;
        PAGE_TABLE: page_table = 6;
        GBUFFER_DEPTH: gbuffer_depth = 7;
        GBUFFER_ALBEDO: gbuffer_albedo = 8;
        GBUFFER_NORMAL: gbuffer_normal = 9;
        CHUNK_TABLE: chunk_table = 10;
        HEIGHT_TILES: height_tiles = 11;
        SLOPE_TILES: slope_tiles = 12;
        MATERIAL: Material = 13;
        ROCK_TEXTURE: rock_texture = 14;
        LIGHT_TABLE: light_table = 15;
        GROUND_TILES: ground_tiles = 16;
        LIGHT_TILES: light_tiles = 17;
        WEIGHT_TILES: weight_tiles = 18;
        COMPOSITE_TILES: composite_tiles = 19;
        LAYER_ALBEDOS: layer_albedos = 20;
        LAYER_NORMALS: layer_normals = 21;
        LAYERS: Layers = 22;
        COLOR_MAP: color_map = 23;
        SKY: Sky = 24;
        SKY_VIEW: sky_view = 25;
        WEATHER: Weather = 26;
        PENUMBRA_TILES: penumbra_tiles = 27;
        AMBIENT_TILES: ambient_tiles = 28;
        COLOR_TILES: color_tiles = 29;
        STAIN_TILES: stain_tiles = 30;
        LIGHT_HORIZONS: light_horizons = 31;
        CANOPY_TILES: canopy_tiles = 32;
        SHADE: Shade = 33;
        INSTANCE_SHADOWS: instance_shadows = 34;
        SHELTER: shelter = 35;
        CLOUD_SHADOWS: cloud_shadows = 36;
        WEATHER_GRID: WeatherGrid = 37;
        WEATHER_NEAR: weather_near = 38;
        AREAS: Areas = 39;
        WEATHER_FAR: weather_far = 60;
        WEATHER_ENDS: weather_ends = 61;
    }
    constants {
        /// The first of the 20 bindings that a pass or a material declares for itself.
        OWN: i32 = 40;

        TILE_CELLS: i32 = tarnfall_terrain::Tile::CELLS as i32;
        TILE_BORDER: i32 = tarnfall_terrain::Tile::BORDER as i32;
        MAX_LAYERS: usize = tarnfall_landscape::Layers::MAX;
        MAX_BANDS: usize = tarnfall_landscape::Layers::MAX_BANDS;
        /// Slices through one period of strata: a power of two.
        BED_SLICES: i32 = 1024;
        /// The most by which a bed multiplies the colour of rock.
        BRIGHTEST_BED: f32 = 2.2;
        MAX_STOPS: usize = tarnfall_landscape::HeightRamp::MAX_STOPS;
        /// X and Z of `pattern` wrap at this many grains, so whatever is made from them must too.
        PATTERN_PERIOD: f64 = tarnfall_landscape::bake::PATTERN_PERIOD;
        /// Shader time wraps at this many seconds, so that it keeps its precision.
        TIME_PERIOD: f64 = 4096.0;
        /// Half floats end at 65,504.
        HALF_MAX: f32 = tarnfall_landscape::bake::HALF_MAX;
        SUN_IN_REFERENCE: f32 = tarnfall_landscape::bake::SUN_IN_REFERENCE;
        COLOR_LEVELS: u32 = tarnfall_landscape::bake::COLOR_LEVELS;
        /// Tiles after which each level of the page table repeats, as a power of two.
        PAGE_BITS: u32 = 6;
        /// An entry has the slot in its low bits, then these flags, and then which repeat it is.
        PAGE_IS_LIT: u32 = 1 << 11;
        PAGE_IS_LOADED: u32 = 1 << 12;
        PAGE_TAG_SHIFT: u32 = 14;
        PAGE_TAG_BITS: u32 = 9;
        /// The least pixels of the finished picture across a texel that is looked up by place.
        PIXELS_PER_PAGE_TEXEL: f64 = 2.4;
        /// Added to the sky's share of a surface that is not ground, and so has no map of its light.
        OFF_GROUND: f32 = 2.0;
        /// The same for an instance, which takes the light of the ground under it, and for a leaf.
        STANDING: f32 = 4.0;
        LEAF: f32 = 6.0;
        /// What a road is made of.
        PAVING_GRAVEL: u32 = 0;
        PAVING_DIRT: u32 = 1;
        PAVING_ASPHALT: u32 = 2;
        PAVING_COBBLES: u32 = 3;
        /// Maps of the instances' shadows, and the metres towards the sun that each looks past its cube.
        CASCADES: usize = 4;
        SHADOW_OVERHANG: f64 = 250.0;
        IMPOSTOR_BEARINGS: f32 = tarnfall_landscape::Impostor::BEARINGS as f32;
        IMPOSTOR_ELEVATIONS: f32 = tarnfall_landscape::Impostor::ELEVATIONS as f32;
        IMPOSTOR_ELEVATION_STEP: f32 = tarnfall_landscape::Impostor::ELEVATION_STEP;
        IMPOSTOR_MARGIN: f32 = tarnfall_landscape::Impostor::MARGIN;
        /// One workgroup culls one block of instances, and this many make a row of a dispatch.
        INSTANCES_PER_BLOCK: u32 = 64;
        JOBS_PER_ROW: u32 = 128;
        /// A model's levels of detail and its impostor.
        MOST_FORMS: usize = 8;
        /// The share of its distance over which one form dissolves into the next.
        DISSOLVE: f32 = 0.05;
        /// Of a frustum.
        MOST_PLANES: usize = 11;
        /// The most pixels of the finished picture within which surfaces shade one another's creases.
        CONTACT_PIXELS: f32 = 16.0;
        AREA_HEADER_WORDS: u32 = tarnfall_landscape::AreaIndex::HEADER_WORDS as u32;
        AREA_SPOT_X: f64 = tarnfall_landscape::AreaIndex::SPOT.x;
        AREA_SPOT_Y: f64 = tarnfall_landscape::AreaIndex::SPOT.y;
        /// Texels across an image that holds a long array.
        TABLE_WIDTH: u32 = 4096;
        WAVE_COUNT: usize = 18;
        /// A waterfall's course: points down the stream, and across it.
        COURSE_ROWS: usize = 192;
        COURSE_COLUMNS: usize = 9;
        PARTICLES_PER_ROW: u32 = 512;
        SWELL_COUNT: usize = 5;
        /// Metres across a cell of the grid of raindrops, and the cells after which that repeats.
        RAINDROP_CELL: f64 = 0.625;
        RAINDROP_CELLS: i32 = 256;

        /// Clouds across their maps, and texels across each of the weather's maps.
        CLOUD_MAP_SIZES: f64 = 64.0;
        CLOUD_MAP_TEXELS: u32 = 704;
        CLOUD_SHADOW_TEXELS: u32 = 512;
        WEATHER_GROUND_TEXELS: u32 = 384;
        /// Clouds across one repeat of their billows, and metres across one of the cirrus.
        BILLOW_SIZES: f64 = 1.7;
        CIRRUS_PERIOD: f64 = 90000.0;

        /// The bits of `SKY_PARTS`. A pipeline is compiled with only the parts that it draws.
        SKY_BOX: u32 = 1;
        SKY_AIR: u32 = 2;
        SKY_CLOUDS: u32 = 4;
        SKY_CLOUD_SHADOWS: u32 = 8;
        SKY_STARS: u32 = 16;
        /// The air has water under it.
        SKY_WET: u32 = 64;
        /// The sky under the horizon.
        SKY_BELOW: u32 = 128;
        /// The terrain's edge dissolves.
        SKY_EDGE_HAZE: u32 = 256;
        /// The ground has dry basins, or an outline of its own on a plinth.
        SKY_PLAN: u32 = 512;
        /// Paper will take its place.
        SKY_ON_PAPER: u32 = 4096;
        SKY_FOG: u32 = 1 << 13;
        SKY_CIRRUS: u32 = 1 << 14;
        /// The haze has shadows in it.
        SKY_SHAFTS: u32 = 1 << 15;
        /// Rain or snow falls.
        SKY_SHOWERS: u32 = 1 << 16;
        /// A closed layer of cloud greys the sky.
        SKY_GREY: u32 = 1 << 17;

        /// The bits of the terrain's `OVERLAYS`.
        WIREFRAME: u32 = 1;
        LOD_COLORS: u32 = 2;
        STAINS: u32 = 4;
        FACES_SOUTH: u32 = 8;
        FACES_EAST: u32 = 16;
        CANOPY: u32 = 32;
        CLIPPED: u32 = 256;

        /// How much of `lib/layers.glsl` a chunk is drawn with.
        TEXTURED: u32 = 0;
        BLENDED: u32 = 1;
        COMPOSITE: u32 = 2;
        /// Radians between the blends of two noises that favour one layer and the next.
        FAVOUR_TURN: f32 = 2.4;
        /// Pixels on the side of a block that is shaded with one of those.
        GROUND_BLOCK: i32 = 32;

        /// What the water reflects.
        WATER_MIRROR: u32 = 0;
        WATER_SKY: u32 = 1;
        WATER_FROM_BELOW: u32 = 2;

        /// What a picture shows.
        CHANNEL_COLOR: u32 = tarnfall_landscape::Channel::Color as u32;
        CHANNEL_ALBEDO: u32 = tarnfall_landscape::Channel::Albedo as u32;
        CHANNEL_NORMAL: u32 = tarnfall_landscape::Channel::Normal as u32;
        CHANNEL_DEPTH: u32 = tarnfall_landscape::Channel::Depth as u32;
        CHANNEL_ROUGHNESS: u32 = tarnfall_landscape::Channel::Roughness as u32;
        CHANNEL_OCCLUSION: u32 = tarnfall_landscape::Channel::Occlusion as u32;
    }
}
