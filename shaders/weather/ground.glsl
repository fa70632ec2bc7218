// The land round the eye, as the weather meets it.
#ifndef WEATHER_GROUND_GLSL
#define WEATHER_GROUND_GLSL
#include "weather/data.glsl"

// Red is the height of the ground's shadow over the lowest ground, and green how far the wind lifts air.
layout(binding = OWN + 2) uniform sampler2D weather_ground;

vec2 ground_under(vec2 place) {
    return textureLod(weather_ground, (place - weather.ground_corner) / weather.ground_side, 0.0).rg;
}

// The share of the sun that clears the ridges. `blur` is in metres of height.
float over_ridges(vec3 position, float blur) {
    float over_lowest = max(position.y - frame.ground_heights.x, 0.0);
    return smoothstep(-blur, blur, over_lowest - ground_under(position.xz).r);
}

#endif
