// The weather is marched on a coarse grid of rays, which is laid over the whole picture so that tiles agree.
#ifndef WEATHER_GRID_GLSL
#define WEATHER_GRID_GLSL
#include "lib/shared.glsl"

SHARED_BLOCK(uniform, WeatherGrid) {
    vec2 first_pixel;  // the corner in the view's target that the first ray passes through
    float stride;      // pixels between rays
    float unused;
    vec4 area;         // the first and the last pixel of the target that were drawn
} weather_grid;

#endif
