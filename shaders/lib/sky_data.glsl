// What the sky is made of in this frame.
#ifndef SKY_DATA_GLSL
#define SKY_DATA_GLSL

// A pipeline is compiled with only the parts that it draws. WET air has water under it, BELOW is
// the sky under the horizon, and with EDGE_HAZE the terrain's edge dissolves.
const uint BOX = 1u, AIR = 2u, CLOUDS = 4u, CLOUD_SHADOWS = 8u, STARS = 16u, FINE = 32u;
const uint WET = 64u, BELOW = 128u, EDGE_HAZE = 256u;
layout(constant_id = 0) const uint SKY_PARTS = BOX;

layout(binding = 14) uniform Sky {
    vec3 disc_radiance;
    float disc_radius;     // radians
    float stars;
    float twinkle;
    float moon_phase;      // radians from full
    uint seed;
    vec3 cloud_light;      // irradiance at their height
    float box_gain;
    vec2 box_turn;         // cosine and sine
    vec2 cloud_origin;     // the main eye, in repeats of their texture
    float cloud_base;      // metres above the main eye at which they are drawn
    float cloud_depth;     // metres
    float cloud_cover;
    float cloud_shadow;
    float cloud_period;    // metres
    float cloud_altitude;  // metres above the main eye from which they cast shadows
    vec2 unused;
} sky;

#endif
