#version 450
// Raindrops or snowflakes near the eye. They fill a box that repeats through the air, so they have no state.
#include "lib/random.glsl"
#include "lib/sprite.glsl"
#include "lib/view.glsl"
#include "weather/shade.glsl"

layout(binding = OWN) uniform Precipitation {
    vec3 travelled;  // the drops from the main eye, in boxes
    float side;      // metres across the box
    vec3 streak;     // metres that one moves while the shutter is open
    float radius;    // metres
    float flutter;   // metres by which one strays
    float opacity;
    uint seed;
    float unused;
} falling;

layout(location = 0) out vec2 corner;
layout(location = 1) flat out vec4 color;
layout(location = 2) flat out float ahead;

void main() {
    vec4 random = random4(scramble(sprite_index() + falling.seed));
    vec3 centre = (fract(random.xyz + falling.travelled) - 0.5) * falling.side;
    float turn = 2.0 * PI * (cycle(0.2 + 0.3 * random.w) + 9.0 * random.x);
    centre += falling.flutter * vec3(sin(turn), 0.0, cos(turn + 5.0 * random.y));
    vec3 sight = centre - view.eye;
    float span = length(sight);

    mat2x3 axes = sprite_axes(sight, falling.streak);
    float radius = falling.radius * (0.6 + 0.8 * random.w);
    vec2 size = radius + vec2(0.0, 0.5 * abs(dot(falling.streak, axes[1])));
    // One that is thinner than a pixel is widened and made fainter, or it would sparkle.
    vec2 drawn = max(size, span * view.pixel_angle * view.samples_per_pixel);
    corner = sprite_corner();
    gl_Position = view_project(centre + axes * (corner * drawn));
    ahead = dot(sight, view.forward);

    float kept = fade_out(0.35, 0.5, span / falling.side) * smoothstep(0.06, 0.16, span / falling.side);
    kept *= fade_out(0.0, 0.3 * weather.cloud_thickness, centre.y - weather.cloud_base);
    vec3 radiance = 1.15 * max(weather.overcast, mean_sky()) + frame.sun_light * (0.15 * under_weather(centre));
    color = vec4(radiance, 1.0) * (falling.opacity * kept * size.x * size.y / (drawn.x * drawn.y));
}
