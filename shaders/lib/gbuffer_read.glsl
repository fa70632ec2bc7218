#ifndef GBUFFER_READ_GLSL
#define GBUFFER_READ_GLSL
#include "lib/depth_read.glsl"
#include "lib/surface.glsl"

SHARED_IMAGE(texture2D, gbuffer_albedo);
SHARED_IMAGE(texture2D, gbuffer_normal);

Surface read_surface(vec2 pixel) {
    return unpack_surface(texelFetch(gbuffer_albedo, ivec2(pixel), 0), texelFetch(gbuffer_normal, ivec2(pixel), 0));
}

#endif
