#version 450
// A particle written to the G-buffer, where the lighting pass lights it like any surface.
#include "lib/gbuffer_write.glsl"
#include "lib/noise.glsl"

layout(location = 0) in vec2 corner;
layout(location = 1) flat in vec4 normal_and_sun;
layout(location = 2) flat in vec2 radius_and_ahead;

void main() {
    float alpha = 1.0 - dot(corner, corner) + 0.6 * noise(corner * 0.1 + 97.0 * radius_and_ahead.x).x;
    if (alpha < 0.5) discard;
    write_surface(Surface(vec3(0.8, 0.87, 0.93), normal_and_sun.xyz, 0.6, normal_and_sun.w, 1.0));
}
