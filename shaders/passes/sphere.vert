#version 450
// A quad that just covers a light's sphere.
#include "lib/spheres.glsl"
#include "lib/sprite.glsl"
#include "lib/view.glsl"

layout(location = 0) flat out vec4 centre_and_radius;
layout(location = 1) flat out vec3 radiance;

void main() {
    Sphere sphere = spheres[sprite_index()];
    vec3 sight = sphere.centre - view.eye;
    float cosine_squared = max(1.0 - sphere.radius * sphere.radius / dot(sight, sight), 1e-4);
    vec3 corner = sprite_axes(sight, vec3(0.0, 1.0, 0.0)) * sprite_corner();
    gl_Position = view_project(sphere.centre + corner * sphere.radius * inversesqrt(cosine_squared));
    centre_and_radius = vec4(sight, sphere.radius);
    radiance = sphere.radiance;
}
