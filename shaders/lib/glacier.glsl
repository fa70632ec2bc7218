// What shows on a glacier. Ice runs downhill, so its bands and crevasses lie along the contours.
#ifndef GLACIER_GLSL
#define GLACIER_GLSL
#include "lib/frame.glsl"

// Multiplies the ice's colour at `altitude` metres, where a pixel spans `rise` of them. `slope` is a sine, `share`
// is the ice's part of the ground there, and `noise` holds two within ±1.
vec3 glacier_color(float altitude, float rise, float slope, float share, vec2 noise) {
    float ogives = sin(0.45 * altitude + 5.0 * noise.x) * fade_out(2.0, 6.0, rise);
    // Ice cracks where it steepens.
    float place = altitude / 4.3 + 1.5 * noise.x, blur = rise / 4.3;
    float width = 0.3 * saturate(5.0 * slope - 0.6 + 2.0 * noise.y);
    float crevasse = mix(width, saturate((0.5 * width - abs(fract(place) - 0.5)) / (blur + 0.02) + 0.5) * step(0.01, width), fade_out(0.2, 0.6, blur));
    // Its margins carry the rubble that falls from the valley's sides.
    float moraine = fade_out(0.6, 0.98, share + 0.1 * noise.y);
    return mix(mix(vec3(1.0 + 0.1 * ogives), vec3(0.12, 0.3, 0.42), crevasse), vec3(0.42, 0.33, 0.27), 0.8 * moraine);
}

#endif
