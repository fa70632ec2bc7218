#version 450
// Fills the insides of areas over the finished picture.
#include "lib/areas.glsl"
#include "lib/inked_ground.glsl"

layout(location = 0) out vec4 out_color;

vec4 fill_on(InkedGround ground) {
    vec4 sum = vec4(0.0);
    if (!ground.is_there) return sum;
    for (AreaList list = areas_at(ground.position); list.next < list.end;) {
        uint tag;
        bool is_inside = next_area(list, tag);
        vec4 color = unpackUnorm4x8(tag);
        sum = mix(sum, vec4(min(color.rgb * ground.shade, 1.0), 1.0), is_inside ? color.a : 0.0);
    }
    return sum;
}

void main() {
    vec4 sum = vec4(0.0);
    for (int index = 0; index < SUPERSAMPLING * SUPERSAMPLING; ++index) sum += fill_on(inked_ground(inked_sample(index)));
    out_color = sum / float(SUPERSAMPLING * SUPERSAMPLING);
}
