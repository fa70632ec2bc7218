// What both stages of an instance's draw share. `BETWEEN` is `in` or `out`.
#include "lib/shade.glsl"
#include "lib/view.glsl"

layout(constant_id = 0) const bool IS_IMPOSTOR = false;
layout(constant_id = 1) const bool IS_SHADOW = false;
layout(constant_id = 2) const bool IS_LEAF = false;
layout(constant_id = 5) const bool HAS_MAPS = false;

layout(binding = OWN) uniform Part {
    vec4 color;
    vec3 emission;
    float cutoff;
    float radius;  // these three bound the whole shape
    float bottom;
    float top;
    float roughness;
    vec4 strengths;  // of the normal map, of the occlusion map, and of an instance's hue
} part;
layout(binding = OWN + 1) uniform sampler2D part_albedo;

layout(location = 0) BETWEEN vec4 uv_and_light;  // then the shares of the sun and of the sky
layout(location = 1) BETWEEN vec4 color;
// Of a mesh, its normal. Of an impostor, the cosine and sine of its rotation, and its mip level.
layout(location = 2) BETWEEN vec3 bearing;
layout(location = 3) BETWEEN vec3 position;
// The range of `pixel_noise` that is drawn, and an impostor's fractional column.
layout(location = 4) flat BETWEEN vec3 kept;
layout(location = 5) BETWEEN vec2 emission_uv;
layout(location = 6) BETWEEN vec4 map_uvs;

// Clockwise from above, by a cosine and a sine.
vec3 turned(vec3 vector, vec2 turn) {
    return vec3(turn.x * vector.x - turn.y * vector.z, vector.y, turn.y * vector.x + turn.x * vector.z);
}
