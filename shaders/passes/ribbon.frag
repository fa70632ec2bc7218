#version 450
// The sheet of water under a fall's particles.
#include "lib/atmosphere.glsl"
#include "lib/lights.glsl"
#include "lib/noise.glsl"
#include "lib/strands.glsl"
#include "lib/sun_at.glsl"
#include "lib/waterfall.glsl"
#include "weather/seen.glsl"
#include "weather/shade.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 flow;

layout(location = 0) out vec4 out_color;

void main() {
    // The pattern is laid out in travel time, so it stretches where the water speeds up.
    float seconds = flow.y * fall.travel_time;
    vec4 ropes = noise(vec2(flow.x * 0.42, seconds / 16.0 - cycle(1.0 / 16.0)));
    vec4 threads = noise(vec2(flow.x * 0.9 + 0.3, seconds / 5.0 - cycle(1.15 / 5.0)));
    float streaks = 0.9 * ropes.x + 0.6 * threads.w;
    float banks = fade_out(0.35, 1.0, abs(flow.x) + 0.5 * max(0.2 - streaks, 0.0));
    float cover = banks * smoothstep(0.0, 0.06, flow.y);
    cover *= mix(1.0, smoothstep(-0.9, -0.1, strand_at(flow.x) + streaks), 0.85 * flow.z);
    cover *= saturate((position.y - frame.water_height) * 2.0);
    float foam = smoothstep(0.15, 1.0, 0.22 + 0.3 * flow.z + streaks);

    vec3 radiance = scattered_light(position, sun_at(position, pixel_size_at(position)) * under_weather(position), pixel_size_at(position))
                  * mix(vec3(0.1, 0.17, 0.2), vec3(0.85, 0.92, 0.97), foam);
    float alpha = cover * mix(0.45, 0.95, foam) * clearness_at(position);
    out_color = vec4(min(seen_through(veil_over(position), radiance), HALF_MAX) * alpha, alpha);
}
