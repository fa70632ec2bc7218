// The ground under a pixel of the finished picture, for colours that are laid over it.
#ifndef INKED_GROUND_GLSL
#define INKED_GROUND_GLSL
#include "lib/frame.glsl"
#include "lib/gbuffer_read.glsl"
#include "lib/view.glsl"

layout(constant_id = 0) const int SUPERSAMPLING = 1;
layout(constant_id = 1) const bool IS_WET = false;

struct InkedGround {
    bool is_there;
    bool is_afloat;
    vec3 position;  // from the main eye
    float shade;    // multiplies an sRGB colour; 1 on level ground in the sun, and on water
};

InkedGround inked_ground(vec2 pixel) {
    float depth = read_depth(pixel);
    Surface surface = read_surface(pixel);
    vec3 offset = view_offset(pixel, depth);
    // On water it floats, as lines do.
    float to_surface = (frame.water_height - view.eye.y) / offset.y;
    bool is_afloat = IS_WET && to_surface > 0.0 && to_surface < 1.0;
    // The sun is taken to be at least this high, so that the shading is as gentle at dusk as by day.
    vec3 to_sun = normalize(vec3(frame.sun_direction.x, max(frame.sun_direction.y, 0.6), frame.sun_direction.z));
    float light = max(dot(surface.normal, to_sun), 0.0) / to_sun.y * mix(0.55, 1.0, surface.sun);
    float shade = min(mix(0.5, 1.0, light), 1.08);
    bool is_there = depth != 0.0 && (surface.sky < OFF_GROUND || surface.sky >= STANDING);
    return InkedGround(is_there, is_afloat, view.eye + offset * (is_afloat ? to_surface : 1.0), is_afloat ? 1.0 : shade);
}

// The middle of one of the samples that make up this pixel.
vec2 inked_sample(int index) {
    return vec2(ivec2(gl_FragCoord.xy) * SUPERSAMPLING + ivec2(index % SUPERSAMPLING, index / SUPERSAMPLING)) + 0.5;
}

#endif
