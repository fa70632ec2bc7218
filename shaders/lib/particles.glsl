// A particle is a function of its index and the time, so any frame can be drawn on its own.
#ifndef PARTICLES_GLSL
#define PARTICLES_GLSL
#include "lib/frame.glsl"
#include "lib/random.glsl"
#include "lib/strands.glsl"
#include "lib/waterfall.glsl"

struct Particle {
    vec3 position;  // metres from the foot
    vec3 velocity;
    float radius;
    float opacity;
};

vec4 course_point(int row, float across) {
    float column = (across * 0.5 + 0.5) * float(COURSE_COLUMNS - 1);
    int first = row * COURSE_COLUMNS + min(int(column), COURSE_COLUMNS - 2);
    return mix(course[first], course[first + 1], column - float(first - row * COURSE_COLUMNS));
}

Particle stream_particle(uint index, vec4 own) {
    // Particles travel in loose bunches, which read as slugs of water and not as even rain.
    vec4 bunch = random4(scramble(index / 24u + fall.seed + 0x51u));
    float pace = 0.8 + 0.4 * bunch.x + 0.004 * own.x;
    float progress = fract(cycle(pace / fall.travel_time) + bunch.y + 0.5 * own.y / fall.travel_time);
    float across = clamp(into_strand(into_strand(0.95 * (bunch.z + bunch.w - 1.0))) + 0.3 * progress * (own.z - 0.5), -1.0, 1.0);
    float row = progress * float(COURSE_ROWS - 1);
    int upper = min(int(row), COURSE_ROWS - 2);
    vec4 from = course_point(upper, across), to = course_point(upper + 1, across);
    vec4 point = mix(from, to, row - float(upper));

    float leap = abs(sin(progress * fall.travel_time * (0.8 + bunch.z) + 40.0 * bunch.x));
    point.y += fall.particle_size + point.w * fall.width * 0.3 * leap * own.w * own.w;
    vec3 velocity = (to.xyz - from.xyz) * (pace * float(COURSE_ROWS - 1) / fall.travel_time);
    float opacity = smoothstep(0.0, 0.06, progress) * fade_out(0.995, 1.0, progress);
    return Particle(point.xyz, velocity, fall.particle_size * (0.4 + 1.2 * own.x * own.x),
                    fall.opacity * opacity * mix(0.2, 1.0, point.w));
}

vec3 heading_from_foot(float turn) {
    vec2 heading = fall.outflow * cos(turn) + vec2(-fall.outflow.y, fall.outflow.x) * sin(turn);
    return vec3(heading.x, 0.0, heading.y);
}

Particle spray_particle(vec4 own) {
    const float GRAVITY = 9.81;
    float rise = sqrt(2.0 * GRAVITY * fall.width * (0.04 + 0.6 * own.x * own.x * own.x));
    float lifetime = 2.0 * rise / GRAVITY;
    float progress = fract(cycle(1.0 / lifetime) + own.y);
    float age = progress * lifetime;
    vec3 start = heading_from_foot(0.5 * PI) * (own.z - 0.5) * fall.width;
    vec3 launch = heading_from_foot((own.z + own.w - 1.0) * 2.2) * rise * (0.15 + 0.6 * fract(own.y * 61.0));
    launch.y = rise;
    vec3 pull = vec3(0.0, -GRAVITY * age, 0.0);
    return Particle(start + (launch + 0.5 * pull) * age, launch + pull,
                    fall.particle_size * (0.4 + 0.8 * own.w), fall.opacity * (1.0 - progress));
}

Particle mist_particle(vec4 own) {
    float progress = fract(cycle(0.06 + 0.05 * own.x) + own.y);
    vec3 drift = heading_from_foot((own.z - 0.5) * 4.5) * (0.2 + 2.2 * progress);
    drift.y = 0.15 + 1.9 * own.w * own.w * progress;
    float opacity = 0.16 * smoothstep(0.0, 0.15, progress) * square(1.0 - progress);
    return Particle(drift * fall.width, vec3(0.0), fall.width * (0.5 + 1.1 * progress), opacity);
}

Particle particle_at(uint index) {
    vec4 own = random4(scramble(index * 0x9E3779B1u + fall.seed));
    if (index < fall.stream_count) return stream_particle(index, own);
    return index - fall.stream_count < fall.spray_count ? spray_particle(own) : mist_particle(own);
}

#endif
