// What the steps of culling share; `passes/culling.rs` explains them.
#include "lib/shared.glsl"

layout(binding = OWN) uniform Culling {
    vec4 planes[MOST_PLANES];
    vec3 eye;
    float pixel_angle;
    vec3 main_eye;
    float texel;
    float dissolve;
    uint job_count;
    uint offset_count;
    uint order_count;
} culling;

// A row of jobs for each shape and form of each group. Then a row of all the jobs, and the sum of it all.
layout(binding = OWN + 1) coherent buffer Offsets { uint offsets[]; };
