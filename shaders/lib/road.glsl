// What both stages of a road's draw share. `BETWEEN` is `in` or `out`.
#include "lib/view.glsl"

// The verges of all roads are drawn first, so that none lies across a junction.
layout(constant_id = 0) const bool IS_VERGE = false;

layout(binding = OWN) uniform Road {
    vec3 start;
    float half_width;
    vec3 color;
    float total_length;
    float ruts;
    float verge;
    uint paving;
    float unused;
} road;

layout(location = 0) BETWEEN vec3 middle;  // the point on the road's axis
layout(location = 1) BETWEEN vec4 lie;     // its heading, its grade, and the metres from its start
