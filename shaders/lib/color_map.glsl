// The scene's colour map; white if it has none.
#ifndef COLOR_MAP_GLSL
#define COLOR_MAP_GLSL
#include "lib/material.glsl"

SHARED_IMAGE(sampler2D, color_map);

// Its colour over `parameters.color`, and how far it covers that.
vec4 map_texel(TerrainPoint point) {
    mat2 from_uv = mat2(parameters.map_per_x, parameters.map_per_z);
    vec2 at = from_uv * point.uv + parameters.map_origin;
    // Beyond the image, clamping would smear its blurred edge across the ground.
    vec2 outside = abs(at - 0.5) - 0.5;
    vec4 texel = ground_texture(color_map, at, from_uv * uv_from_metres());
    return mix(texel, vec4(parameters.color, 0.0), step(1e-3, max(outside.x, outside.y)));
}

vec3 map_color(TerrainPoint point) { return map_texel(point).rgb; }

// The colour of `texel` over `under` instead.
vec3 map_over(vec4 texel, vec3 under) {
    return max(texel.rgb + (1.0 - texel.a) * (under - parameters.color), 0.0);
}

#endif
