// The weather that a view has marched, for any pixel and distance.
#ifndef WEATHER_SEEN_GLSL
#define WEATHER_SEEN_GLSL
#include "lib/view.glsl"
#include "weather/grid.glsl"

SHARED_IMAGE(sampler2D, weather_near);
SHARED_IMAGE(sampler2D, weather_far);
SHARED_IMAGE(sampler2D, weather_ends);

vec2 on_weather_grid(vec2 pixel) {
    return ((pixel - weather_grid.first_pixel) / weather_grid.stride + 0.5) / vec2(textureSize(weather_ends, 0));
}

// RGB is the light that it adds, and alpha the share that shows of what lies `span` metres off.
vec4 weather_before(vec2 pixel, float span) {
    vec2 at = on_weather_grid(pixel), ends = 1e3 * textureLod(weather_ends, at, 0.0).rg;
    return mix(textureLod(weather_near, at, 0.0), textureLod(weather_far, at, 0.0),
               clamp((span - ends.x) / max(ends.y - ends.x, 1e-3), 0.0, 1.0));
}

// The share that shows of something that hangs in the air, before all surfaces. The weather is taken as even up to those.
float clearness_at(vec3 position) {
    vec4 clip = view_project(position);
    vec2 pixel = (0.5 + 0.5 * clip.xy / max(clip.w, view.near)) * view.size;
    vec2 at = on_weather_grid(clamp(pixel, weather_grid.area.xy, weather_grid.area.zw));
    float share = distance(position, view.eye) / max(1e3 * textureLod(weather_ends, at, 0.0).r, 1e-3);
    return pow(max(textureLod(weather_near, at, 0.0).a, 1e-6), min(share, 1.0));
}

#endif
