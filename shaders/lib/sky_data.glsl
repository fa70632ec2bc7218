// What the sky is made of in this frame.
#ifndef SKY_DATA_GLSL
#define SKY_DATA_GLSL
#include "lib/shared.glsl"

layout(constant_id = 0) const uint SKY_PARTS = SKY_BOX;

SHARED_BLOCK(uniform, Sky) {
    vec3 disc_radiance;
    float disc_radius;     // radians
    float stars;
    float twinkle;
    float moon_phase;      // radians from full
    uint seed;
    vec2 box_turn;         // cosine and sine
    float box_gain;
    float unused;
} sky;

#endif
