#version 450
// Fills the pixels that no surface covers.
#include "lib/sky.glsl"

layout(location = 0) out vec4 out_color;

// The skybox already holds the haze; this much air only adds the mist along the horizon.
const float NEAR_AIR = 300.0;

void main() {
    vec3 direction = normalize(view_ray(gl_FragCoord.xy));
    vec3 radiance = sky_radiance(direction, view.pixel_angle * view.samples_per_pixel);
    float to_surface = max((frame.water_height - view.eye.y) / direction.y, 0.0);
    float span = NEAR_AIR + (view.eye.y < frame.water_height ? to_surface : 0.0);
    radiance = seen_through(veil_along(direction, min(span, 1e7)), radiance);
    out_color = min(vec4(radiance, HALF_MAX), HALF_MAX);
}
