#ifndef GBUFFER_READ_GLSL
#define GBUFFER_READ_GLSL
#include "lib/depth_read.glsl"
#include "lib/surface.glsl"
#include "lib/texel.glsl"

SHARED_IMAGE(sampler2D, gbuffer_albedo);
SHARED_IMAGE(sampler2D, gbuffer_normal);

Surface read_surface(vec2 pixel) {
    return unpack_surface(texel_of(gbuffer_albedo, ivec2(pixel)), texel_of(gbuffer_normal, ivec2(pixel)));
}

#endif
