#version 450
// The steepest of the rings from a light out to this one.
#include "lib/shared.glsl"

layout(binding = OWN + 2) uniform sampler2D rings;

layout(location = 0) flat in vec4 light_and_range;
layout(location = 1) flat in vec4 corner_and_size;
layout(location = 2) flat in vec2 level_and_steps;

layout(location = 0) out vec2 out_horizon;

void main() {
    vec2 steepest = vec2(-1e3, 1.0);
    for (float row = corner_and_size.y; row < gl_FragCoord.y; ++row) {
        vec2 ring = texelFetch(rings, ivec2(gl_FragCoord.x, row), 0).rg;
        if (ring.x > steepest.x) steepest = ring;
    }
    out_horizon = steepest;
}
