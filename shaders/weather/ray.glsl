// A ray through the weather, and the light that it gathers.
#ifndef WEATHER_RAY_GLSL
#define WEATHER_RAY_GLSL
#include "lib/atmosphere.glsl"

// Multiplies the steps of each march.
layout(constant_id = 1) const float FINENESS = 1.0;

// Further than any weather is drawn, in metres.
const float ENDLESS = 1e7;

struct Ray {
    vec3 start;
    vec3 direction;
    // Metres to the nearest and the furthest surface of the pixels that it stands for.
    vec2 ends;
};

// On the curved Earth a straight ray climbs away from the ground.
vec3 along(Ray ray, float span) {
    vec3 position = ray.start + ray.direction * span;
    return position + vec3(0.0, drop_at(position), 0.0);
}

// The metres between which a ray is under `height`. They are equal if it never is.
vec2 stretch_under(Ray ray, float height) {
    float bend = max(drop_at(ray.direction), 1e-13);
    float climb = ray.direction.y + 2.0 * view.curvature * dot(ray.start.xz, ray.direction.xz);
    float over = along(ray, 0.0).y - height;
    float discriminant = climb * climb - 4.0 * bend * over;
    if (discriminant <= 0.0) return vec2(ENDLESS);
    float sum = -0.5 * (climb + (climb < 0.0 ? -1.0 : 1.0) * sqrt(discriminant));
    vec2 roots = clamp(vec2(sum / bend, over / sum), 0.0, ENDLESS);
    return vec2(min(roots.x, roots.y), max(roots.x, roots.y));
}

// Its first stretch between two heights.
vec2 stretch_between(Ray ray, float lower, float upper) {
    vec2 inner = stretch_under(ray, lower), outer = stretch_under(ray, upper);
    if (inner.x >= inner.y) return outer;
    return inner.x > 0.0 ? vec2(outer.x, inner.x) : vec2(inner.y, outer.y);
}

// Up to each of a ray's ends: RGB is the light that is added, and alpha the share that shows of what lies behind.
struct Gathered {
    vec4 near;
    vec4 far;
};

const Gathered NOTHING = Gathered(vec4(0.0, 0.0, 0.0, 1.0), vec4(0.0, 0.0, 0.0, 1.0));

vec4 over(vec4 front, vec4 back) { return vec4(front.rgb + front.a * back.rgb, front.a * back.a); }

Gathered over(Gathered front, Gathered back) { return Gathered(over(front.near, back.near), over(front.far, back.far)); }

// The shares of a step that lie before each of the ends.
vec2 shares_before(Ray ray, float from, float to) { return clamp((ray.ends - from) / max(to - from, 1e-4), 0.0, 1.0); }

// Adds a step whose droplets send `radiance` towards the eye. It has an optical depth up to each end.
void gather(inout Gathered sum, vec2 optical_depths, vec3 radiance) {
    vec2 clear = exp(-optical_depths);
    sum = over(sum, Gathered(vec4(radiance * (1.0 - clear.x), clear.x), vec4(radiance * (1.0 - clear.y), clear.y)));
}

// The picture has its haze already, up to each surface. What hides that surface must bring the haze before itself.
vec3 through_haze(Ray ray, float span, vec3 radiance) {
    return seen_through(dry_air(ray.start, ray.direction, span), radiance);
}

#endif
