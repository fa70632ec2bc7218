#version 450
// A square over each block of pixels whose ground needs this tier, at the depth of the sky. Two
// triangles would shade the pixels along their diagonal twice.
#include "lib/ground_mark.glsl"
#include "lib/view.glsl"

layout(constant_id = 2) const uint TIER = TEXTURED;

layout(binding = OWN + 9) uniform usampler2D ground_tiers;

void main() {
    int across = textureSize(ground_tiers, 0).x;
    ivec2 block = ivec2(gl_VertexIndex % across, gl_VertexIndex / across);
    bool is_own = unpack_mark(texelFetch(ground_tiers, block, 0).r).tier == TIER;
    // One whose centre is past the edge would be dropped. It overlaps its neighbour instead.
    vec2 centre = min((vec2(block) + 0.5) * float(GROUND_BLOCK), view.size - 0.25);
    gl_Position = vec4(is_own ? centre / view.size * 2.0 - 1.0 : vec2(-4.0), 0.0, 1.0);
    gl_PointSize = is_own ? float(GROUND_BLOCK) : 1.0;
}
