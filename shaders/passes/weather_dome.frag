#version 450
// The weather all over the sky, for water that has no mirror view.
#include "weather/all.glsl"
#include "weather/grid.glsl"

layout(location = 0) out vec4 out_color;

void main() {
    vec2 at = 2.0 * gl_FragCoord.xy / (weather_grid.area.zw + 1.0) - 1.0;
    vec3 direction = normalize(vec3(2.0 * at.x, max(1.0 - dot(at, at), 0.0), 2.0 * at.y));
    vec3 start = vec3(0.0, weather.lowest_land, 0.0);
    // The corners lie under the horizon.
    float end = ENDLESS * float(length(at) < 1.1);
    out_color = clamp(through_weather(Ray(start, direction, vec2(end))).far, -HALF_MAX, HALF_MAX);
}
