#ifndef WATER_GLSL
#define WATER_GLSL
#include "lib/shared.glsl"

layout(binding = OWN) uniform Water {
    vec4 bounds;               // least X and Z, then greatest
    vec4 waves[WAVE_COUNT];    // radians per metre in X and Z, phase at the main eye, slope
    vec4 swells[SWELL_COUNT];  // the same, with metres of height in place of the slope
    float ice;  // from 0, open, to 1, frozen over
    float swell;               // metres from the level to the highest crest
    uint mouth_count;
    float reflectance;         // looking straight down
    vec2 mirror_scale;         // from pixels of the picture to the mirror's texture coordinates
    vec2 mirror_offset;
    vec2 reflection_reach;     // pixels that ripples may move a reflection
    vec2 drift;                // the main eye in the slowly drifting pattern of gusts and mist
    float refraction_reach;    // pixels that ripples may move the bed
    float glints;
    float shore;               // metres of depth over which the water fades in
    uint splash_count;
    vec2 texture_origin;       // the main eye, in repeats of the water's texture
    float texture_size;        // metres
    float texture_opacity;
    float scale;               // of the waves and the gusts, relative to a lake's
    float surf;                // metres of depth within which waves break
    float per_bottomless;      // 1 over the depth that counts as bottomless; 0 for none
    float roughness;           // 0 where ripples bend a reflection, 1 where waves break it up
    vec2 drop_origin;          // the main eye, in the repeating grid of raindrops
    float whitecaps;           // from 0 to 1
    float unused;
} water;

#endif
