#version 450
// Lays values over the finished picture, through a ramp. `DataLayer::color_at` does the same.
#include "lib/inked_ground.glsl"

layout(binding = OWN) uniform Layer {
    vec2 per_x;  // samples in a metre
    vec2 per_z;
    vec2 at_eye;
    ivec2 size;
    float color_count;
    float is_cyclic;
    float covers_water;
    float unused;
} layer;

// The values, with a negative one for none, and then the colours.
layout(binding = OWN + 1) readonly buffer Words { uint words[]; };

layout(location = 0) out vec4 out_color;

float value_at(ivec2 place) {
    ivec2 within = clamp(place, ivec2(0), layer.size - 1);
    float value = uintBitsToFloat(words[within.y * layer.size.x + within.x]);
    return within == place ? value : -1.0;
}

float rise_to(ivec2 place, float from) {
    float value = value_at(place), rise = value - from;
    return value < 0.0 ? 0.0 : rise - layer.is_cyclic * round(rise);
}

vec4 color_on(InkedGround ground) {
    vec2 at = layer.at_eye + mat2(layer.per_x, layer.per_z) * ground.position.xz;
    float nearest = value_at(ivec2(round(at)));
    if (!ground.is_there || nearest < 0.0 || float(ground.is_afloat) > layer.covers_water) return vec4(0.0);
    ivec2 first = ivec2(floor(at));
    vec2 west = vec2(rise_to(first, nearest), rise_to(first + ivec2(0, 1), nearest));
    vec2 east = vec2(rise_to(first + ivec2(1, 0), nearest), rise_to(first + 1, nearest));
    vec2 rows = mix(west, east, fract(at.x));
    float value = nearest + mix(rows.x, rows.y, fract(at.y));
    value -= layer.is_cyclic * floor(value);
    int index = int(clamp(value * layer.color_count, 0.0, layer.color_count - 1.0));
    vec4 color = unpackUnorm4x8(words[layer.size.x * layer.size.y + index]);
    return vec4(min(color.rgb * ground.shade, 1.0), 1.0) * color.a;
}

void main() {
    vec4 sum = vec4(0.0);
    for (int index = 0; index < SUPERSAMPLING * SUPERSAMPLING; ++index) sum += color_on(inked_ground(inked_sample(index)));
    out_color = sum / float(SUPERSAMPLING * SUPERSAMPLING);
}
