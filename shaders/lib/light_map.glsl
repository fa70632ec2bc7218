#ifndef LIGHT_MAP_GLSL
#define LIGHT_MAP_GLSL
#include "lib/frame.glsl"

layout(binding = 6) uniform sampler2D light_map;

// The shares of the sun (X) and the sky (Y) that reach the ground at a position.
vec2 ground_light(vec3 position) {
    vec2 at = grid_sample_at(position) * frame.light_map_scale + frame.light_map_offset;
    return textureLod(light_map, at, 0.0).rg;
}

#endif
