#version 450
// A quad stretched along a particle's motion.
#include "lib/atmosphere.glsl"
#include "lib/particles.glsl"
#include "lib/sprite.glsl"
#include "weather/seen.glsl"

layout(constant_id = 0) const bool CUT_OUT = false;

layout(binding = OWN + 2) uniform sampler2D particle_light;

layout(location = 0) out vec2 corner;
layout(location = 1) flat out vec4 color;  // radiance and opacity; a cut-out's normal and sun
layout(location = 2) flat out vec2 radius_and_ahead;
out float gl_ClipDistance[1];

// Seconds of motion that a streak shows.
const float SHUTTER = 0.11;

void main() {
    uint index = sprite_index();
    index += index < fall.stream_count - fall.thinned ? 0u : fall.thinned;
    Particle particle = particle_at(index);
    vec3 centre = fall.foot + particle.position;
    vec3 sight = centre - view.eye;
    mat2x3 axes = sprite_axes(sight, particle.velocity);
    vec2 size = particle.radius + vec2(0.0, 0.5 * SHUTTER * abs(dot(particle.velocity, axes[1])));
    // A particle thinner than a pixel is widened and made fainter, or it would sparkle.
    vec2 drawn = max(size, length(sight) * view.pixel_angle * 1.1);

    corner = sprite_corner();
    vec3 position = centre + axes * (corner * drawn);
    gl_Position = CUT_OUT ? view_project(position) : view_project_over_ground(position);
    gl_ClipDistance[0] = position.y - view.clip_height;
    radius_and_ahead = vec2(particle.radius, dot(sight, view.forward));

    vec4 light = texelFetch(particle_light, ivec2(index % PARTICLES_PER_ROW, index / PARTICLES_PER_ROW), 0);
    if (CUT_OUT) {
        color = vec4(normalize(vec3(0.0, 1.0, 0.0) - 0.7 * normalize(sight)), light.a);
        return;
    }
    vec3 radiance = light.rgb * vec3(0.88, 0.94, 1.0);
    // Those that are drawn stand in for those that are not.
    if (index < fall.stream_count) particle.opacity /= 1.0 - float(fall.thinned) / float(fall.stream_count);
    float near_fade = saturate(length(sight) / (4.0 * particle.radius) - 0.25);
    color = vec4(min(seen_through(veil_over(centre), radiance), HALF_MAX),
                 saturate(particle.opacity * near_fade * clearness_at(centre) * size.x * size.y / (drawn.x * drawn.y)));
}
