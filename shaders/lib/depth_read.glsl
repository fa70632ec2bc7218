#ifndef DEPTH_READ_GLSL
#define DEPTH_READ_GLSL
#include "lib/shared.glsl"
#include "lib/texel.glsl"

SHARED_IMAGE(sampler2D, gbuffer_depth);

float read_depth(vec2 pixel) { return texel_of(gbuffer_depth, ivec2(pixel)).r; }

#endif
