// How cloud and fog pass sunlight on.
#ifndef WEATHER_DROPLETS_GLSL
#define WEATHER_DROPLETS_GLSL
#include "weather/data.glsl"

// Henyey and Greenstein (1941), per steradian.
float phase(float cosine, float asymmetry) {
    float spread = 1.0 + asymmetry * (asymmetry - 2.0 * cosine);
    return (1.0 - asymmetry * asymmetry) / (4.0 * PI * spread * sqrt(spread));
}

// For light that was scattered once and a few times, on its way to an eye that looks along `direction`. Each
// scattering blurs the forward peak (Wrenninge and others, 2013).
vec2 phases_towards(vec3 direction) {
    float cosine = dot(direction, frame.sun_direction);
    return vec2(phase(cosine, 0.85), phase(cosine, 0.5));
}

// The radiance for each unit of the sun's irradiance, where the optical depth towards it is `depth`. `wandered` is the
// light that has been scattered so often that it goes all ways.
float sunlit(vec2 phases, float depth, float wandered) {
    return phases.x * exp(-depth) + 0.9 * phases.y * exp(-0.14 * depth) + wandered / (4.0 * PI);
}

#endif
