#version 450
// Only the depth is kept.
#include "lib/instance_color.glsl"

void main() {
    part_color(part_uv());
}
