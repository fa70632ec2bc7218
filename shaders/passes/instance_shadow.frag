#version 450
// Only the depth is kept. A map has one form of each instance, so nothing dissolves.
#include "lib/instance_color.glsl"

void main() {
    if (part_texel(part_uv()).a * color.a < part.cutoff) discard;
}
