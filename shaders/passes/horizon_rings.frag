#version 450
// The steepest ground or tree within one ring round a light, on one bearing.
#include "lib/ground_height.glsl"
#include "lib/holes.glsl"
#include "lib/horizon.glsl"

layout(constant_id = 1) const bool HAS_CROWNS = false;

// The middle of the cube that the map of crowns covers, as X, Z and Y, and one over its radius.
layout(binding = OWN + 3) uniform CrownCube { vec4 crown_cube; };
layout(binding = OWN + 4) uniform sampler2D crowns;

layout(location = 0) flat in vec4 light_and_range;
layout(location = 1) flat in vec4 corner_and_size;
layout(location = 2) flat in vec2 level_and_steps;

layout(location = 0) out vec2 out_horizon;

// Metres round a light within which trees give way.
const float CLEARING = 6.0;

// Metres above the main eye; far below everything where there is no tree.
float crown_height(vec3 place) {
    vec2 at = (place.xz - crown_cube.xy) * crown_cube.w;
    float top = textureLod(crowns, 0.5 + 0.5 * at, 0.0).r;
    return top > 0.0 && max(abs(at.x), abs(at.y)) < 1.0 ? crown_cube.z + (2.0 * top - 1.0) / crown_cube.w : -1e9;
}

void main() {
    vec2 texel = floor(gl_FragCoord.xy - corner_and_size.xy), size = corner_and_size.zw;
    vec3 light = on_terrain(light_and_range.xyz);
    vec2 reach = heading_of(texel.x / (size.x - 1.0)) * light_and_range.w;
    vec2 steepest = vec2(-1e3, 1.0);
    for (float count = 1.0; count <= level_and_steps.y; ++count) {
        float share = (texel.y + count / level_and_steps.y) / size.y;
        vec3 place = light + vec3(reach.x, 0.0, reach.y) * share;
        Page page = page_at(place, level_and_steps.x, PAGE_IS_LOADED);
        // Coarse ground cuts across hollows, and must not bury a light that hovers in one.
        float sag = 0.15 * frame.cell_size.x * (exp2(page.level) - 1.0);
        float height = ground_height(page) - sag;
        // A light that flies through a crown must not go out.
        if (HAS_CROWNS) height = max(height, crown_height(place) - 10.0 * max(CLEARING - share * light_and_range.w, 0.0));
        float slope = (height - light.y) / (share * light_and_range.w);
        if (slope > steepest.x && cells_inside(place) >= 0.0 && !is_hole(page)) steepest = vec2(min(slope, 1e3), share);
    }
    out_horizon = steepest;
}
