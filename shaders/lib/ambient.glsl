// All the light but that which comes straight from the sun or from a point light.
#ifndef AMBIENT_GLSL
#define AMBIENT_GLSL
#include "lib/pages.glsl"
#include "lib/view.glsl"

// RGB is the light over that of `ambient_reference`, and alpha the share of the sky that is open.
SHARED_IMAGE(sampler2DArray, ambient_tiles);

// The mean radiance that a surface in the open sees.
vec3 ambient_radiance(vec3 normal) {
    vec4 n = vec4(normal, 1.0);
    return max(vec3(dot(frame.ambient[0], n), dot(frame.ambient[1], n), dot(frame.ambient[2], n)), 0.0);
}

vec3 ambient_reference(vec3 normal) { return ambient_radiance(normal) + SUN_IN_REFERENCE * frame.sun_light; }

// RGB is the mean radiance that the ground at a position sees, for a normal near its own, and alpha
// the share of the sky that is open. Two levels are blended, so that no border between them shows.
vec4 ambient_at(vec3 position, vec3 normal, float pixel_size) {
    vec3 place = on_terrain(position);
    float level = page_level(pixel_size * view.light_coarseness);
    Page fine = page_at(place, level, PAGE_IS_LIT), coarse = page_at(place, ceil(level), PAGE_IS_LIT);
    vec4 gain = textureLod(ambient_tiles, on_samples(fine), 0.0);
    if (coarse.level > fine.level) gain = mix(gain, textureLod(ambient_tiles, on_samples(coarse), 0.0), fract(level));
    return fine.level < 0.0 ? vec4(ambient_radiance(normal), 1.0) : vec4(gain.rgb * ambient_reference(normal), gain.a);
}

#endif
