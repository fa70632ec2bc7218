// From linear light to dithered sRGB. Its powers are sums of square roots, good to a sixth of a
// level, which lavapipe works out in a fifth of the time.
#ifndef TONE_GLSL
#define TONE_GLSL
#include "lib/random.glsl"
#include "lib/view.glsl"

SHARED_BLOCK(uniform, ToneMap) {
    vec2 depth_range;   // metres shown as white and as black
    float exposure;
    float bloom;
    float dither;
    float vignette;
    vec2 unused;
    vec4 paper;         // premultiplied sRGB
} tone;

// The sum of 1, the fourth root of `x`, its square root and itself, by `weights`.
vec3 from_roots(vec3 x, vec4 weights) {
    vec3 root = sqrt(x);
    return weights.x + weights.y * sqrt(root) + weights.z * root + weights.w * x;
}

// `uv` is across the whole picture.
float exposure_at(vec2 uv) { return tone.exposure * (1.0 - 2.0 * tone.vignette * dot(uv - 0.5, uv - 0.5)); }

// An S-curve with a long shoulder, which takes middle grey to about 0.22. Its toe is straight, so
// that shade keeps its shapes.
vec3 filmic(vec3 light) {
    // As on film, each layer catches a little of the others' light, so highlights run to white.
    light = clamp(mix(light, vec3(dot(light, vec3(1.0 / 3.0))), 0.045), 0.0, 12.0);
    const vec4 POWER_0_35 = vec4(-0.060228, 0.687183, 0.387190, -0.014962);
    light *= from_roots(light + 0.03, POWER_0_35);
    return min(1.015 * light / (light + 0.38), 1.0);
}

// `pixel` is in the whole finished picture.
vec3 dithered_srgb(vec3 linear, vec2 pixel) {
    const vec4 SRGB = vec4(-0.078376, 0.305090, 0.825061, -0.051775);
    vec3 encoded = mix(12.92 * linear, from_roots(linear, SRGB), greaterThan(linear, vec3(0.0031308)));
    // Triangular noise of one step hides banding; pure black is left alone.
    vec2 noise = random4(scramble(ivec2(pixel), 0u)).xy;
    return encoded + tone.dither * (noise.x - noise.y) * min(encoded, 1.0 / 255.0);
}

// The finished pixel, for a pass after which nothing is drawn; see `SKY_IS_LAST`.
vec4 tone_mapped_at_once(vec3 radiance) {
    vec2 pixel = gl_FragCoord.xy + view.region_origin;
    return vec4(dithered_srgb(filmic(radiance * exposure_at(pixel / view.picture_size)), pixel), 1.0);
}

#endif
