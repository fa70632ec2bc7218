// `texelFetch`, for an image that is bound with the nearest filter. Lavapipe samples in half the time
// that it fetches, and a GPU does both alike.
#ifndef TEXEL_GLSL
#define TEXEL_GLSL

vec4 texel_of(sampler2D image, ivec2 at) { return textureLod(image, (vec2(at) + 0.5) / vec2(textureSize(image, 0)), 0.0); }
uvec4 texel_of(usampler2D image, ivec2 at) { return textureLod(image, (vec2(at) + 0.5) / vec2(textureSize(image, 0)), 0.0); }

#endif
