#version 450
// Marks each pixel of ground with its tile.
layout(constant_id = 0) const uint OVERLAYS = 0u;
#include "lib/cut_out.glsl"

layout(location = 0) flat in uint mark;
layout(location = 1) in vec4 place_and_texel;

layout(location = 0) out uint out_mark;

void main() {
    out_mark = mark;
    discard_if_cut_out(vec3(place_and_texel.x, 0.0, place_and_texel.y), vec3(place_and_texel.zw, mark & 0xFFFu));
}
