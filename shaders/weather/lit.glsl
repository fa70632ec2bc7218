// The lit picture that the weather is laid over.
#ifndef WEATHER_LIT_GLSL
#define WEATHER_LIT_GLSL
#include "lib/depth_read.glsl"
#include "lib/half_float.glsl"
#include "lib/view.glsl"

// Whether ground may lie further off than a half float can say.
layout(constant_id = 1) const bool IS_VAST = false;

layout(binding = OWN + 3) uniform texture2D lit_scene;

const float SKY_SPAN = 1e7;

// Metres to what a pixel shows. `lit` is its texel.
float span_of(ivec2 pixel, vec4 lit) {
    if (lit.a >= 0.0 && lit.a < 0.99 * HALF_MAX) return lit.a;
    if (IS_VAST) return min(length(view_ray(vec2(pixel))) * view.near / max(read_depth(vec2(pixel)), 1e-12), SKY_SPAN);
    return SKY_SPAN;
}

#endif
