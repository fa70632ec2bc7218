// Written by `cargo xtask compile-shaders` from crates/render/src/shader/shared.rs.
#ifndef SHARED_GLSL
#define SHARED_GLSL
// An image that is only fetched from needs no sampler, of which some devices have 16 a stage.
#extension GL_EXT_samplerless_texture_functions : require

#define SHARED_IMAGE(type, name) layout(binding = BINDING_##name) uniform type name
#define SHARED_BLOCK(storage, name) layout(binding = BINDING_##name) storage name

#define BINDING_Frame 0
#define BINDING_View 1
#define BINDING_ClusterGrids 2
#define BINDING_cluster_table 3
#define BINDING_noise_texture 4
#define BINDING_skybox 5
#define BINDING_page_table 6
#define BINDING_gbuffer_depth 7
#define BINDING_gbuffer_albedo 8
#define BINDING_gbuffer_normal 9
#define BINDING_chunk_table 10
#define BINDING_height_tiles 11
#define BINDING_slope_tiles 12
#define BINDING_Material 13
#define BINDING_rock_texture 14
#define BINDING_light_table 15
#define BINDING_ground_tiles 16
#define BINDING_light_tiles 17
#define BINDING_weight_tiles 18
#define BINDING_composite_tiles 19
#define BINDING_layer_albedos 20
#define BINDING_layer_normals 21
#define BINDING_Layers 22
#define BINDING_color_map 23
#define BINDING_Sky 24
#define BINDING_sky_view 25
#define BINDING_Weather 26
#define BINDING_penumbra_tiles 27
#define BINDING_ambient_tiles 28
#define BINDING_color_tiles 29
#define BINDING_stain_tiles 30
#define BINDING_light_horizons 31
#define BINDING_canopy_tiles 32
#define BINDING_Shade 33
#define BINDING_instance_shadows 34
#define BINDING_shelter 35
#define BINDING_cloud_shadows 36
#define BINDING_WeatherGrid 37
#define BINDING_weather_near 38
#define BINDING_Areas 39
#define BINDING_weather_far 60
#define BINDING_weather_ends 61

// The first of the 20 bindings that a pass or a material declares for itself.
const int OWN = 40;
const int TILE_CELLS = 256;
const int TILE_BORDER = 4;
const int MAX_LAYERS = 32;
const int MAX_BANDS = 16;
// Slices through one period of strata: a power of two.
const int BED_SLICES = 1024;
// The most by which a bed multiplies the colour of rock.
const float BRIGHTEST_BED = 2.2;
const int MAX_STOPS = 64;
// X and Z of `pattern` wrap at this many grains, so whatever is made from them must too.
const float PATTERN_PERIOD = 8192.0;
// Shader time wraps at this many seconds, so that it keeps its precision.
const float TIME_PERIOD = 4096.0;
// Half floats end at 65,504.
const float HALF_MAX = 60000.0;
const float SUN_IN_REFERENCE = 0.03;
const uint COLOR_LEVELS = 2u;
// Tiles after which each level of the page table repeats, as a power of two.
const uint PAGE_BITS = 6u;
// An entry has the slot in its low bits, then these flags, and then which repeat it is.
const uint PAGE_IS_LIT = 2048u;
const uint PAGE_IS_LOADED = 4096u;
const uint PAGE_TAG_SHIFT = 14u;
const uint PAGE_TAG_BITS = 9u;
// The least pixels of the finished picture across a texel that is looked up by place.
const float PIXELS_PER_PAGE_TEXEL = 2.4;
// Added to the sky's share of a surface that is not ground, and so has no map of its light.
const float OFF_GROUND = 2.0;
// The same for an instance, which takes the light of the ground under it, and for a leaf.
const float STANDING = 4.0;
const float LEAF = 6.0;
// What a road is made of.
const uint PAVING_GRAVEL = 0u;
const uint PAVING_DIRT = 1u;
const uint PAVING_ASPHALT = 2u;
const uint PAVING_COBBLES = 3u;
// Maps of the instances' shadows, and the metres towards the sun that each looks past its cube.
const int CASCADES = 4;
const float SHADOW_OVERHANG = 250.0;
const float IMPOSTOR_BEARINGS = 8.0;
const float IMPOSTOR_ELEVATIONS = 3.0;
const float IMPOSTOR_ELEVATION_STEP = 0.62;
const float IMPOSTOR_MARGIN = 1.04;
// One workgroup culls one block of instances, and this many make a row of a dispatch.
const uint INSTANCES_PER_BLOCK = 64u;
const uint JOBS_PER_ROW = 128u;
// A model's levels of detail and its impostor.
const int MOST_FORMS = 8;
// The share of its distance over which one form dissolves into the next.
const float DISSOLVE = 0.05;
// Of a frustum.
const int MOST_PLANES = 11;
// The most pixels of the finished picture within which surfaces shade one another's creases.
const float CONTACT_PIXELS = 16.0;
const uint AREA_HEADER_WORDS = 6u;
const float AREA_SPOT_X = 0.4876543;
const float AREA_SPOT_Y = 0.5135791;
// Texels across an image that holds a long array.
const uint TABLE_WIDTH = 4096u;
const int WAVE_COUNT = 18;
// A waterfall's course: points down the stream, and across it.
const int COURSE_ROWS = 192;
const int COURSE_COLUMNS = 9;
const uint PARTICLES_PER_ROW = 512u;
const int SWELL_COUNT = 5;
// Metres across a cell of the grid of raindrops, and the cells after which that repeats.
const float RAINDROP_CELL = 0.625;
const int RAINDROP_CELLS = 256;
// Clouds across their maps, and texels across each of the weather's maps.
const float CLOUD_MAP_SIZES = 64.0;
const uint CLOUD_MAP_TEXELS = 704u;
const uint CLOUD_SHADOW_TEXELS = 512u;
const uint WEATHER_GROUND_TEXELS = 384u;
// Clouds across one repeat of their billows, and metres across one of the cirrus.
const float BILLOW_SIZES = 1.7;
const float CIRRUS_PERIOD = 90000.0;
// The bits of `SKY_PARTS`. A pipeline is compiled with only the parts that it draws.
const uint SKY_BOX = 1u;
const uint SKY_AIR = 2u;
const uint SKY_CLOUDS = 4u;
const uint SKY_CLOUD_SHADOWS = 8u;
const uint SKY_STARS = 16u;
// The air has water under it.
const uint SKY_WET = 64u;
// The sky under the horizon.
const uint SKY_BELOW = 128u;
// The terrain's edge dissolves.
const uint SKY_EDGE_HAZE = 256u;
// The ground has dry basins, or an outline of its own on a plinth.
const uint SKY_PLAN = 512u;
// Paper will take its place.
const uint SKY_ON_PAPER = 4096u;
const uint SKY_FOG = 8192u;
const uint SKY_CIRRUS = 16384u;
// The haze has shadows in it.
const uint SKY_SHAFTS = 32768u;
// Rain or snow falls.
const uint SKY_SHOWERS = 65536u;
// A closed layer of cloud greys the sky.
const uint SKY_GREY = 131072u;
// The bits of the terrain's `OVERLAYS`.
const uint WIREFRAME = 1u;
const uint LOD_COLORS = 2u;
const uint STAINS = 4u;
const uint FACES_SOUTH = 8u;
const uint FACES_EAST = 16u;
const uint CANOPY = 32u;
const uint CLIPPED = 256u;
// How much of `lib/layers.glsl` a chunk is drawn with.
const uint TEXTURED = 0u;
const uint BLENDED = 1u;
const uint COMPOSITE = 2u;
// Radians between the blends of two noises that favour one layer and the next.
const float FAVOUR_TURN = 2.4;
// Pixels on the side of a block that is shaded with one of those.
const int GROUND_BLOCK = 32;
// What the water reflects.
const uint WATER_MIRROR = 0u;
const uint WATER_SKY = 1u;
const uint WATER_FROM_BELOW = 2u;
// What a picture shows.
const uint CHANNEL_COLOR = 0u;
const uint CHANNEL_ALBEDO = 1u;
const uint CHANNEL_NORMAL = 2u;
const uint CHANNEL_DEPTH = 3u;
const uint CHANNEL_ROUGHNESS = 4u;
const uint CHANNEL_OCCLUSION = 5u;

#endif
