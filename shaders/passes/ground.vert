#version 450
// A quad over each block of pixels whose ground needs this tier, at the depth of the sky.
#include "lib/ground_mark.glsl"
#include "lib/sprite.glsl"
#include "lib/view.glsl"

layout(constant_id = 2) const uint TIER = TEXTURED;

layout(binding = OWN + 9) uniform utexture2D ground_tiers;

void main() {
    uint across = uint(textureSize(ground_tiers, 0).x);
    ivec2 block = ivec2(sprite_index() % across, sprite_index() / across);
    bool is_own = unpack_mark(texelFetch(ground_tiers, block, 0).r).tier == TIER;
    vec2 corner = min((vec2(block) + 0.5 + 0.5 * sprite_corner()) * float(GROUND_BLOCK), view.size);
    gl_Position = vec4(is_own ? corner / view.size * 2.0 - 1.0 : vec2(-4.0), 0.0, 1.0);
}
