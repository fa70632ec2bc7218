// All the weather along a ray.
#ifndef WEATHER_ALL_GLSL
#define WEATHER_ALL_GLSL
#include "weather/air.glsl"
#include "weather/clouds.glsl"
#include "weather/fog.glsl"

// The metres between which a ray is over the land.
vec2 stretch_over_land(Ray ray) {
    vec2 corner = -grid_sample_at(ray.start) * frame.cell_size;
    vec2 pace = mix(ray.direction.xz, vec2(1e-9), lessThan(abs(ray.direction.xz), vec2(1e-9)));
    vec2 first = corner / pace, second = (corner + frame.cells * frame.cell_size) / pace;
    vec2 entries = min(first, second), exits = max(first, second);
    return vec2(max(max(entries.x, entries.y), 0.0), min(exits.x, exits.y));
}

// It mixes, since lavapipe compiles the shader again for each draw if it branches on a uniform here.
Gathered in_order(Gathered lower, Gathered upper, bool is_seen_from_below) {
    Gathered from_above = over(upper, lower), from_below = over(lower, upper);
    return Gathered(mix(from_above.near, from_below.near, bvec4(is_seen_from_below)),
                    mix(from_above.far, from_below.far, bvec4(is_seen_from_below)));
}

Gathered through_weather(Ray ray) {
    vec2 limits = mix(vec2(0.0, ENDLESS), stretch_over_land(ray), bvec2(weather.is_on_paper > 0.0));
    Gathered fog = NOTHING, air = NOTHING, clouds = NOTHING, cirrus = NOTHING;
    if ((SKY_PARTS & SKY_FOG) != 0u) fog = through_fog(ray, limits);
    if ((SKY_PARTS & SKY_SHAFTS) != 0u) air = through_air(ray, limits);
    if ((SKY_PARTS & SKY_CLOUDS) != 0u) clouds = through_clouds(ray, limits);
    if ((SKY_PARTS & SKY_CIRRUS) != 0u) cirrus = through_cirrus(ray);

    // They lie one over another, so the eye's height settles their order.
    float height = ray.start.y;
    Gathered lower = in_order(fog, air, height < weather.fog_top + weather.fog_swell);
    return over(in_order(lower, clouds, height < weather.cloud_base), cirrus);
}

#endif
