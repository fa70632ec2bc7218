#version 450
// Washes the insides of areas over the finished picture.
#include "lib/areas.glsl"
#include "lib/gbuffer_read.glsl"
#include "lib/view.glsl"

layout(constant_id = 0) const int SUPERSAMPLING = 1;
layout(constant_id = 1) const bool IS_WET = false;

layout(location = 0) out vec4 out_color;

vec4 fill_at(vec2 pixel) {
    float depth = read_depth(pixel), sky = read_surface(pixel).sky;
    vec3 offset = view_offset(pixel, depth);
    // On water it floats, as lines do.
    float to_surface = (frame.water_height - view.eye.y) / offset.y;
    if (IS_WET && to_surface > 0.0 && to_surface < 1.0) offset *= to_surface;
    vec4 sum = vec4(0.0);
    if (depth == 0.0 || (sky >= OFF_GROUND && sky < STANDING)) return sum;
    for (AreaList list = areas_at(view.eye + offset); list.next < list.end;) {
        uint tag;
        bool is_inside = next_area(list, tag);
        vec4 color = unpackUnorm4x8(tag);
        sum = mix(sum, vec4(color.rgb, 1.0), is_inside ? color.a : 0.0);
    }
    return sum;
}

void main() {
    vec4 sum = vec4(0.0);
    for (int index = 0; index < SUPERSAMPLING * SUPERSAMPLING; ++index) {
        ivec2 at = ivec2(gl_FragCoord.xy) * SUPERSAMPLING + ivec2(index % SUPERSAMPLING, index / SUPERSAMPLING);
        sum += fill_at(vec2(at) + 0.5);
    }
    out_color = sum / float(SUPERSAMPLING * SUPERSAMPLING);
}
