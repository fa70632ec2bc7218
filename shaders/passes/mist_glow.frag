#version 450
// The light that even fog scatters once from a point light, summed along the ray in closed form.
#include "lib/soft_depth.glsl"

layout(location = 0) flat in vec4 centre_and_reach;
// Intensity times extinction and phase, and the radius of the light.
layout(location = 1) flat in vec4 glow_and_radius;

layout(location = 0) out vec4 out_color;

void main() {
    vec3 ray = view_ray(gl_FragCoord.xy), direction = normalize(ray), sight = centre_and_reach.xyz - view.eye;
    float nearest = dot(sight, direction), reach = centre_and_reach.w;
    float passing = sqrt(max(dot(sight, sight) - nearest * nearest, 0.0) + square(glow_and_radius.w));
    float to_water = (frame.water_height - view.eye.y) / direction.y;
    float from = view.is_mirror > 0.0 ? to_water : 0.0;
    float to = length(ray) * view.near / max(read_depth(gl_FragCoord.xy), 1e-12);
    if (view.is_mirror == 0.0 && to_water > 0.0) to = min(to, to_water);

    // The light falls off as 1/d² − 1/reach², so that it ends without an edge.
    float half_chord = sqrt(max(reach * reach - passing * passing, 0.0));
    vec2 ends = clamp(vec2(from, max(to, from)) - nearest, -half_chord, half_chord);
    float sum = (atan(ends.y / passing) - atan(ends.x / passing)) / passing - (ends.y - ends.x) / (reach * reach);
    out_color = vec4(min(glow_and_radius.rgb * max(sum, 0.0), HALF_MAX), 0.0);
}
