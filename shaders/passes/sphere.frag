#version 450
// Traces a light's sphere into the G-buffer.
#include "lib/gbuffer_write.glsl"
#include "lib/view.glsl"

layout(location = 0) flat in vec4 centre_and_radius;
layout(location = 1) flat in vec3 radiance;

void main() {
    vec3 direction = normalize(view_ray(gl_FragCoord.xy));
    float along = dot(centre_and_radius.xyz, direction);
    vec3 miss = (direction * along - centre_and_radius.xyz) / centre_and_radius.w;
    float facing = sqrt(max(1.0 - dot(miss, miss), 0.0));
    vec3 hit = direction * (along - facing * centre_and_radius.w);
    if (facing == 0.0 || view.eye.y + hit.y < view.clip_height) discard;

    gl_FragDepth = min(view.near / dot(hit, view.forward), 1.0);
    // A dimmer limb keeps its colour where the middle burns out to white.
    vec3 glow = radiance * (0.15 + 0.85 * facing * facing);
    write_surface(Surface(glow, miss - direction * facing, 1.0, 0.0, GLOWING));
}
