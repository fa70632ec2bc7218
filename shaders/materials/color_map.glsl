// An image draped over the ground.
#include "lib/material.glsl"

layout(binding = 14) uniform sampler2D color_map;

Surface material(TerrainPoint point) {
    vec2 at = mat2(parameters.map_per_x, parameters.map_per_z) * point.uv + parameters.map_origin;
    // Beyond the image, clamping would smear its blurred edge across the ground.
    vec2 outside = abs(at - 0.5) - 0.5;
    vec3 albedo = mix(texture(color_map, at).rgb, parameters.color, step(1e-3, max(outside.x, outside.y)));
    return Surface(albedo, point.normal, 1.0, point.sun, point.sky);
}
