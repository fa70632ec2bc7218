// How cloud and fog pass sunlight on.
#ifndef WEATHER_DROPLETS_GLSL
#define WEATHER_DROPLETS_GLSL
#include "weather/data.glsl"

// Henyey and Greenstein (1941), per steradian.
float phase(float cosine, float asymmetry) {
    float spread = 1.0 + asymmetry * (asymmetry - 2.0 * cosine);
    return (1.0 - asymmetry * asymmetry) / (4.0 * PI * spread * sqrt(spread));
}

// For light that was scattered once, a few times and many times, on its way to an eye that looks along `direction`.
// Each scattering blurs the forward peak (Wrenninge and others, 2013).
vec3 phases_towards(vec3 direction) {
    float cosine = dot(direction, frame.sun_direction);
    return vec3(phase(cosine, 0.8), phase(cosine, 0.45), phase(cosine, -0.05));
}

// The radiance for each unit of the sun's irradiance, where the optical depth towards it is `depth`.
float sunlit(vec3 phases, float depth) {
    return dot(phases, vec3(0.6 * exp(-depth), 0.9 * exp(-0.25 * depth), 1.9 * square(diffused(1.3 * depth))));
}

#endif
