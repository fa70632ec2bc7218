#version 450
// The halo in the air round a light, which also stands in for a sphere smaller than a pixel.
#include "lib/atmosphere.glsl"
#include "lib/spheres.glsl"
#include "lib/sprite.glsl"
#include "weather/seen.glsl"

layout(location = 0) out vec2 corner;
layout(location = 1) flat out vec4 radiance_and_ahead;
layout(location = 2) flat out vec4 shape;  // reach in metres, halo peak, core peak, core sharpness

void main() {
    Sphere sphere = spheres[sprite_index()];
    float ahead = dot(sphere.centre - view.eye, view.forward);
    float pixel = max(ahead, view.near) * view.pixel_angle;
    float sigma = 0.6 * pixel * view.samples_per_pixel;
    float reach = max(sphere.halo, 3.5 * sigma);

    // Both keep their energy when widened to cover a pixel. 0.575 is the sphere's mean brightness.
    float core = sphere.radius < pixel ? 0.575 * square(sphere.radius / sigma) / 2.0 : 0.0;
    shape = vec4(reach, 0.16 * square(sphere.halo / reach), core, square(reach / sigma) / 2.0);
    radiance_and_ahead = vec4(sphere.radiance * veil_over(sphere.centre).transmittance * clearness_at(sphere.centre), ahead);
    corner = sprite_corner();
    vec3 offset = sprite_axes(sphere.centre - view.eye, vec3(0.0, 1.0, 0.0)) * corner;
    gl_Position = view_project(sphere.centre + offset * reach);
}
