// The open air between the fog and the clouds: shadows in its haze, and curtains of rain or snow.
#ifndef WEATHER_AIR_GLSL
#define WEATHER_AIR_GLSL
#include "weather/droplets.glsl"
#include "weather/ground.glsl"
#include "weather/ray.glsl"
#include "weather/shade.glsl"
#include "weather/shapes.glsl"

// Extinction a metre in a downpour of about 25 mm an hour, and in heavy snow.
const float RAIN_EXTINCTION = 7e-4;
const float SNOW_EXTINCTION = 1.8e-3;

// Extinction a metre. It falls from the tallest clouds, and slants down the wind.
float curtain_at(vec3 position) {
    float fallen = weather.cloud_base - position.y;
    vec3 source = vec3(position.x, weather.cloud_base, position.z);
    source.xz -= weather.wind * (0.025 * fallen);
    vec2 column = column_at(source);
    float streaks = billow(among_billows(source, column) * vec3(2.0, 1.0, 2.0));
    float heaviness = smoothstep(-0.12, 0.2, column.r - mean_column() + 0.25 * streaks + 0.06 * column.g);
    // A shower over the eye would hide all the others, so near ones are thinned.
    heaviness *= mix(0.35, 1.0, smoothstep(1.0, 3.0, length(position.xz) / weather.cloud_size));
    return (0.05 * weather.closure + heaviness * heaviness) * (RAIN_EXTINCTION * weather.rain + SNOW_EXTINCTION * weather.snow) * weather.cloud_opacity;
}

Gathered through_air(Ray ray, vec2 limits) {
    float ceiling = frame.ground_heights.y;
    if ((SKY_PARTS & SKY_CLOUDS) != 0u) ceiling = max(ceiling, weather.cloud_base);
    vec2 stretch = stretch_under(ray, ceiling);
    float start = max(stretch.x, limits.x);
    float reach = min(min(stretch.y, limits.y) - start, max(0.7 * weather.ground_side, 12.0 * weather.cloud_size));
    reach = max(min(reach, ray.ends.y - start), 0.0);
    // Only the sun's part of the haze's light can be shaded.
    float sunniness = saturate(8.0 * dot(frame.sun_light, vec3(1.0)) / (dot(mean_sky(), vec3(1.0)) + 1e-9)) * (1.0 - weather.greyness);

    Gathered sum = NOTHING;
    float from = start;
    Veil haze_before = dry_air(ray.start, ray.direction, from);
    int steps = int(18.0 * FINENESS);
    for (int index = 1; index <= steps; ++index) {
        float gone = float(index) / float(steps);
        float to = start + reach * gone * mix(gone, 1.0, 0.4);
        vec3 position = along(ray, 0.5 * (from + to));
        vec2 shares = shares_before(ray, from, to);
        Veil haze = dry_air(ray.start, ray.direction, to);

        // The edge of a shadow is blurred by as much as the ray crosses it in a step.
        float blur = 0.06 * (to - from) + 0.001 * weather.ground_side;
        float sun = mix(1.0, over_ridges(position, blur), weather.ridge_shafts) * under_clouds(position);
        vec3 from_sky = 0.75 * mean_sky() * (haze_before.transmittance - haze.transmittance);
        vec3 shade = -max(haze.light - haze_before.light - from_sky, 0.0) * (0.92 * sunniness * (1.0 - sun));
        sum.near.rgb += shade * (shares.x * sum.near.a);
        sum.far.rgb += shade * (shares.y * sum.far.a);
        if ((SKY_PARTS & SKY_SHOWERS) != 0u) {
            float is_under = fade_out(0.0, 0.15 * weather.cloud_thickness, position.y - weather.cloud_base);
            vec3 radiance = mean_sky() * (0.6 + 1.2 * weather.snow) + frame.sun_light * (sun * (0.03 + 0.4 * phases_towards(ray.direction).y));
            gather(sum, shares * (curtain_at(position) * is_under * (to - from)), seen_through(haze, radiance));
        }
        from = to;
        haze_before = haze;
    }
    return sum;
}

#endif
