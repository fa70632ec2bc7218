// From linear light to dithered sRGB.
#ifndef TONE_GLSL
#define TONE_GLSL
#include "lib/display.glsl"
#include "lib/random.glsl"
#include "lib/view.glsl"

layout(binding = OWN + 2) uniform ToneMap {
    vec2 depth_range;   // metres shown as white and as black
    float exposure;
    float bloom;
    float dither;
    float vignette;
    vec2 unused;
    vec4 paper;         // premultiplied sRGB
} tone;

// `uv` is across the whole picture.
float exposure_at(vec2 uv) { return tone.exposure * (1.0 - 2.0 * tone.vignette * dot(uv - 0.5, uv - 0.5)); }

// An S-curve with a long shoulder, which takes middle grey to about 0.22. Its toe is straight, so
// that shade keeps its shapes.
vec3 filmic(vec3 light) {
    // As on film, each layer catches a little of the others' light, so highlights run to white.
    light = clamp(mix(light, vec3(dot(light, vec3(1.0 / 3.0))), 0.045), 0.0, 12.0);
    light *= pow(light + 0.03, vec3(0.35));
    return min(1.015 * light / (light + 0.38), 1.0);
}

// `pixel` is in the whole finished picture.
vec3 dithered_srgb(vec3 linear, vec2 pixel) {
    vec3 encoded = encode_srgb(linear);
    // Triangular noise of one step hides banding; pure black is left alone.
    vec2 noise = random4(scramble(ivec2(pixel), 0u)).xy;
    return encoded + tone.dither * (noise.x - noise.y) * min(encoded, 1.0 / 255.0);
}

#endif
