#version 450
// A quad over the fog that a point light shines on.
#include "lib/atmosphere.glsl"
#include "lib/spheres.glsl"
#include "lib/sprite.glsl"
#include "weather/seen.glsl"

layout(location = 0) flat out vec4 centre_and_reach;
layout(location = 1) flat out vec4 glow_and_radius;

void main() {
    Sphere sphere = spheres[sprite_index()];
    vec3 sight = sphere.centre - view.eye;
    centre_and_reach = vec4(sphere.centre, sphere.halo);
    // Much of what the fog between turns aside still arrives.
    glow_and_radius = vec4(sphere.radiance * veil_over(sphere.centre).transmittance * sqrt(clearness_at(sphere.centre)), sphere.radius);
    float outline = sphere.halo * inversesqrt(max(1.0 - square(sphere.halo) / dot(sight, sight), 0.1));
    gl_Position = view_project(sphere.centre + sprite_axes(sight, vec3(0.0, 1.0, 0.0)) * sprite_corner() * outline);
    // From close by it may fill the picture.
    if (length(sight) < 1.1 * sphere.halo) gl_Position = vec4(sprite_corner(), 1.0, 1.0);
}
