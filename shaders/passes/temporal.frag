#version 450
// Blends a frame into the history, which may be larger. Alpha is the weight of all that a pixel holds.
#include "lib/depth_read.glsl"
#include "lib/view.glsl"

layout(constant_id = 0) const bool IS_SHARP = true;

layout(binding = OWN) uniform Temporal {
    mat4 past_clip_from_world;
    vec2 jitter;
    float share_at_rest;  // of this frame, in a plain mean; 0 if anything has changed
    float has_past;
} temporal;
layout(binding = OWN + 1) uniform sampler2D picture;
layout(binding = OWN + 2) uniform sampler2D past;

layout(location = 0) in vec2 uv;

layout(location = 0) out vec4 out_color;

// In frames. More is steadier, and follows a change more slowly.
const float MOST_WEIGHT = 7.0;

// Catmull-Rom in five bilinear taps, without its corners. Plain bilinear would blur more with every frame.
vec4 sharp_past(vec2 at) {
    vec2 size = vec2(textureSize(past, 0)), centre = floor(at * size - 0.5) + 0.5, t = at * size - centre;
    vec2 before = t * (t * (1.0 - 0.5 * t) - 0.5), after = t * t * (0.5 * t - 0.5), middle = 1.0 - before - after;
    vec2 inner = (centre + t * (0.5 + t * (2.0 - 1.5 * t)) / middle) / size, first = (centre - 1.0) / size, last = (centre + 2.0) / size;
    vec4 across = textureLod(past, vec2(first.x, inner.y), 0.0) * before.x + textureLod(past, vec2(last.x, inner.y), 0.0) * after.x;
    vec4 down = textureLod(past, vec2(inner.x, first.y), 0.0) * before.y + textureLod(past, vec2(inner.x, last.y), 0.0) * after.y;
    vec4 sum = (across + textureLod(past, inner, 0.0) * middle.x) * middle.y + down * middle.x;
    return sum / (middle.y + (1.0 - middle.y) * middle.x);
}

vec3 sample_at(vec2 pixel) { return textureLod(picture, pixel / view.size, 0.0).rgb; }

void main() {
    vec2 pixel = uv * view.size - temporal.jitter, nearest = clamp(floor(pixel) + 0.5, vec2(0.5), view.size - 0.5);
    vec3 own = sample_at(nearest);
    if (temporal.share_at_rest > 0.0) {
        out_color = vec4(mix(textureLod(past, uv, 0.0).rgb, own, temporal.share_at_rest), MOST_WEIGHT);
        return;
    }
    vec3 west = sample_at(nearest - vec2(1.0, 0.0)), east = sample_at(nearest + vec2(1.0, 0.0));
    vec3 north = sample_at(nearest - vec2(0.0, 1.0)), south = sample_at(nearest + vec2(0.0, 1.0));
    vec3 least = min(own, min(min(west, east), min(north, south))), most = max(own, max(max(west, east), max(north, south)));

    vec3 position = view.eye + view_offset(pixel, read_depth(nearest));
    vec4 clip = temporal.past_clip_from_world * vec4(position.x, position.y - drop_at(position), position.z, 1.0);
    vec2 then = 0.5 + 0.5 * clip.xy / clip.w;
    bool is_known = temporal.has_past > 0.0 && clip.w > 0.0 && all(lessThanEqual(abs(then - 0.5), vec2(0.5)));
    vec4 old = IS_SHARP ? sharp_past(then) : textureLod(past, then, 0.0);
    // A colour that no neighbour has now is of something that has moved away, or that hid this.
    vec3 slack = 0.2 * (most - least) + 0.004;
    old = is_known ? vec4(clamp(old.rgb, least - slack, most + slack), clamp(old.a, 0.0, MOST_WEIGHT)) : vec4(0.0);

    // In the history's pixels. A sample counts for the one that it falls in, and little for those beside it.
    vec2 miss = (nearest - pixel) / (view.size * vec2(dFdx(uv.x), dFdy(uv.y)));
    float weight = exp(-2.3 * dot(miss, miss));
    // With little behind it, a pixel is better guessed between the samples.
    vec3 fresh = mix(sample_at(pixel), own, min(old.a, 1.0));
    out_color = vec4(mix(old.rgb, fresh, weight / (old.a + weight)), old.a + weight);
}
