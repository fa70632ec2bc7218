// What a face of rock shows: its beds, the ledges between them, and the joints through them.
#ifndef ROCK_FACE_GLSL
#define ROCK_FACE_GLSL
#include "lib/layer_textures.glsl"
#include "lib/random.glsl"

layout(constant_id = 6) const bool HAS_STRATA = false;

// Metres through a great bed and through a thin one.
const vec2 BED_THICKNESSES = vec2(8.3, 1.37);

// Metres up through the beds, from the one that lies at a height of 0 at the origin.
float bed_height(TerrainPoint point) {
    vec2 xz = (point.uv - 0.5) * frame.cells * frame.cell_size;
    return point.altitude * layers.unexaggerate + dot(xz, layers.bed_fall);
}

vec4 slice_of_strata(int slice) {
    slice &= BED_SLICES - 1;
    return unpackUnorm4x8(layers.bed_colors[slice / 4][slice % 4]);
}

// What multiplies the rock's colour. `blur` is the metres of height in a pixel.
vec3 strata_color(float height, float blur) {
    float at = height * layers.slices_a_metre - 0.5;
    float edge = clamp(blur * layers.slices_a_metre, 0.15, 1.0);
    float share = saturate((fract(at) - 0.5) / edge + 0.5);
    return BRIGHTEST_BED * mix(slice_of_strata(int(floor(at))).rgb, slice_of_strata(int(floor(at)) + 1).rgb, share);
}

// The change of tone, and the tilt across and up, at `at` metres along the face and up through the beds.
// `wear` is a noise within ±1, by which ledges and joints come and go.
vec3 bedding(vec2 at, float thickness, float pixel_size, float wear) {
    vec2 place = at / thickness;
    place.y += 0.3 * sin(1.9 * place.y) + 0.25 * sin(0.83 * place.y);
    uint bits = scramble(uint(int(floor(place.y))));
    vec2 bed = vec2(bits & 255u, (bits >> 8) & 255u) / 255.0;
    // Joints are closer in some beds than in others, and never quite upright.
    place.x = place.x * (0.25 + 0.5 * bed.y) + 7.0 * bed.x + 0.3 * (bed.x - 0.5) * fract(place.y);
    place.x += 0.35 * sin(2.3 * place.x);
    bits = scramble(bits + uint(int(floor(place.x))));
    vec3 block = vec3(bits & 255u, (bits >> 8) & 255u, (bits >> 16) & 255u) / 127.5 - 1.0;

    vec2 within = fract(place);
    float blur = pixel_size / thickness, openness = saturate(0.45 + 0.4 * block.z + wear);
    float undercut = openness * saturate(1.0 - within.y / (0.09 + blur)) * 0.09 / (0.09 + blur);
    float joint = openness * saturate(1.0 - min(within.x, 1.0 - within.x) / (0.02 + 0.5 * blur)) * 0.02 / (0.02 + 0.5 * blur);
    float ledge = openness * smoothstep(0.7, 1.0, within.y);
    float tone = 0.28 * (bed.x - 0.5) + 0.07 * block.x - 0.75 * undercut - 0.55 * joint + 0.1 * ledge;
    return vec3(tone, 0.22 * block.y, 0.7 * ledge - 0.12 - 0.6 * undercut) * fade_out(0.15, 0.6, blur);
}

#endif
