// What lies between a surface and the eye: haze, mist over the water, or the water itself.
#ifndef ATMOSPHERE_GLSL
#define ATMOSPHERE_GLSL
#include "lib/frame.glsl"
#include "lib/view.glsl"

// An eye under water adapts, and sees further than absorption alone would let it.
const float DIVING_CLARITY = 0.3;

struct Veil {
    vec3 light;
    vec3 transmittance;
};

vec3 seen_through(Veil veil, vec3 radiance) { return radiance * veil.transmittance + veil.light; }

float forward_glow(vec3 direction) {
    return 1.0 + frame.haze_glow * 0.12 / (1.06 - dot(direction, frame.sun_direction));
}

// The radiance of endless air near the horizon, which depends on the bearing from the sun.
vec3 haze_towards(vec3 direction) {
    float cosine = dot(direction.xz, frame.sun_heading);
    return max(frame.haze_color + frame.haze_slope * cosine + frame.haze_peak * 0.15 / (1.15 - cosine), 0.0);
}

// The mean of exp(-height) between two heights.
float mean_density(float from, float to) {
    from = max(from, 0.0);
    to = max(to, 0.0);
    float rise = max(abs(to - from), 1e-2);
    return exp(-min(from, to)) * (1.0 - exp(-rise)) / rise;
}

Veil dry_air(vec3 start, vec3 direction, float span) {
    vec2 in_haze = (vec2(start.y, start.y + direction.y * span) - frame.haze_floor) / frame.haze_height;
    float haze = frame.haze_density * span * mean_density(in_haze.x, in_haze.y);
    // Air scatters blue most, which is what turns far ranges blue before they fade.
    float root = exp(-0.235 * haze), cubed = root * root * root;
    vec3 clear = cubed * vec3(1.0, root, cubed);
    vec3 color = mix(haze_towards(direction), 1.2 * mean_sky(), frame.haze_shade * clear.g);
    return Veil(color * (1.0 - clear) * forward_glow(direction), clear);
}

Veil air(vec3 start, vec3 direction, float span, float mistiness) {
    vec2 in_mist = (vec2(start.y, start.y + direction.y * span) - frame.water_height) / frame.mist_height;
    float mist = frame.mist_density * span * mean_density(in_mist.x, in_mist.y) * mistiness;
    float unmisted = exp(-mist);
    Veil haze = dry_air(start, direction, span);
    return Veil(mix(frame.mist_color * forward_glow(direction), haze.light, unmisted), haze.transmittance * unmisted);
}

Veil through_water(float span) {
    vec3 clear = exp(-frame.water_absorption * span);
    return Veil(frame.water_color * (1.0 - clear), clear);
}

// The veil over a point `span` metres along a ray. Where the ray crosses the surface, the water
// pass adds the part on the eye's side.
Veil veil_along(vec3 direction, float span) {
    float to_surface = (frame.water_height - view.eye.y) / direction.y;
    bool crosses = to_surface > 0.0 && to_surface < span && frame.water_height > -1e18;
    float skipped = crosses ? to_surface : 0.0;
    Veil veil = air(view.eye + direction * skipped, direction, span - skipped, 1.0);
    Veil submerged = through_water(span * DIVING_CLARITY * view.is_under_water * float(!crosses));
    // An eye below the surface, real or mirrored, sees air only beyond it.
    float in_air = float(crosses == (view.is_mirror + view.is_under_water > 0.0));
    return Veil(mix(submerged.light, veil.light, in_air),
                mix(submerged.transmittance, veil.transmittance, in_air));
}

Veil veil_over(vec3 position) {
    float span = max(distance(position, view.eye), 1e-6);
    return veil_along((position - view.eye) / span, span);
}

#endif
