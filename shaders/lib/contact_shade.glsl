// The shade in creases and at the feet of things, found from the depth buffer.
#include "lib/depth_read.glsl"
#include "lib/view.glsl"

// Metres within which one surface shades another.
const float CONTACT_RADIUS = 0.45;

// The share of the sky that is left to a pixel. Depth is linear across any plane, so two pixels on opposite
// sides of it are together nearer only if it lies in a crease. That needs no normal, and no noise.
float contact_shade(vec2 pixel, float depth) {
    float ahead = view.near / depth, pixel_size = ahead * view.pixel_angle;
    float reach = min(CONTACT_RADIUS / pixel_size, CONTACT_PIXELS * view.samples_per_pixel), hidden = 0.0;
    if (reach < 1.5) return 1.0;
    const vec2 WAYS[4] = vec2[](vec2(0.0, 1.0), vec2(0.72, 0.2), vec2(0.25, -0.42), vec2(0.17, 0.17));
    vec2 first = max(-view.region_origin, 0.0), last = min(view.picture_size - view.region_origin, view.size) - 0.5;
    for (int index = 0; index < 4; ++index) {
        vec2 offset = round(WAYS[index] * reach), one = pixel + offset, other = pixel - offset;
        bool is_inside = all(greaterThan(min(one, other), first)) && all(lessThanEqual(max(one, other), last));
        vec2 nearer = ahead * (vec2(read_depth(one), read_depth(other)) / depth - 1.0);
        float crease = (nearer.x + nearer.y) / (2.0 * length(offset) * pixel_size + 1e-9);
        // What stands far in front is no neighbour.
        float nearness = 1.0 - smoothstep(1.5, 3.5, max(nearer.x, nearer.y) / CONTACT_RADIUS);
        hidden += is_inside ? clamp(crease - 0.1, 0.0, 1.0) * nearness : 0.0;
    }
    return 1.0 - 0.16 * hidden * smoothstep(1.5, 4.0, reach);
}
