#ifndef DEPTH_READ_GLSL
#define DEPTH_READ_GLSL
#include "lib/shared.glsl"

SHARED_IMAGE(texture2D, gbuffer_depth);

float read_depth(vec2 pixel) { return texelFetch(gbuffer_depth, ivec2(pixel), 0).r; }

#endif
