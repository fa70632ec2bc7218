#version 450
#include "lib/soft_depth.glsl"

layout(location = 0) in vec2 corner;
layout(location = 1) flat in vec4 color;
layout(location = 2) flat in float ahead;

layout(location = 0) out vec4 out_color;

void main() {
    out_color = color * (saturate(1.0 - dot(corner, corner)) * step(0.0, clearance(gl_FragCoord.xy, ahead)));
}
