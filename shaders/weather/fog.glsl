// Marches a ray through the sea of fog.
#ifndef WEATHER_FOG_GLSL
#define WEATHER_FOG_GLSL
#include "lib/ambient.glsl"
#include "weather/droplets.glsl"
#include "weather/ground.glsl"
#include "weather/ray.glsl"
#include "weather/shade.glsl"
#include "weather/shapes.glsl"

// A picture is exposed for the land, so sunlit fog would be blank white. This holds it back, as a graduated filter does.
const float HELD_BACK = 0.42;

// The radiance that the fog sends towards the eye from a point `inside` metres under its top.
vec3 fog_radiance(vec3 position, float inside, vec2 phases) {
    // One step towards the sun finds the shade of billows. Past it the top is taken as level.
    float reach = 1.8 * weather.fog_swell;
    float further = inside_fog(position + frame.sun_direction * reach);
    float metres = reach * mean_fill(inside, further, fog_softness())
                 + max(further - fog_softness(), 0.0) / max(frame.sun_direction.y, 0.15);
    float overhead = max(inside, 0.0) * weather.fog_density;
    // Light that has spread through the fog has no sharp shadows.
    float blur = 0.004 * weather.ground_side + 0.5 * weather.fog_swell;
    vec3 on_top = position + frame.sun_direction * min(metres, 4.0 / weather.fog_density);
    float sun = over_ridges(on_top, blur) * under_clouds(position);

    // Thin fog scatters light once, and thick fog many times.
    float whole_depth = weather.fog_density * max(weather.fog_top - weather.lowest_land, 0.0);
    float thickness = 1.0 - exp(-0.6 * whole_depth);
    float depth = metres * weather.fog_density;
    float wandered = mix(0.5, 2.3, thickness) * mix(0.45, 1.0, saturate(1.6 * frame.sun_direction.y)) * square(diffused(1.3 * depth));
    vec3 sunlight = HELD_BACK * frame.sun_light;
    vec3 from_sun = sunlight * (sun * sunlit(phases * vec2(0.7, mix(0.5, 1.0, thickness)), 1.5 * depth, wandered));
    // Hollows between billows see less of the sky.
    float sunken = (weather.fog_top - position.y - inside) / max(weather.fog_swell, 1e-3);
    float open = 1.0 - 0.3 * thickness * clamp(sunken + 0.3, -1.0, 1.0) * fade_out(1.0, 4.0, overhead);
    vec3 diffuse = ambient_radiance(vec3(0.0, 1.0, 0.0)) * (mix(0.3, 0.72, thickness) * open)
                 + sunlight * (0.6 * (1.0 - exp(-overhead)) * max(frame.sun_direction.y, 0.0) * under_clouds(position) / PI);
    return from_sun + diffuse * diffused(1.5 * overhead);
}

Gathered through_fog(Ray ray, vec2 limits) {
    vec2 stretch = stretch_under(ray, weather.fog_top + weather.fog_swell + 0.5 * fog_softness());
    float span = max(stretch.x, limits.x), end = min(min(stretch.y, limits.y), ray.ends.y);
    vec2 phases = phases_towards(ray.direction);
    float inside = inside_fog(along(ray, span));
    // A step may cross this much of the billows' height, and all of a level top.
    float across_top = 0.6 * weather.fog_swell / max(abs(ray.direction.y), 0.12) + ENDLESS * float(weather.fog_swell == 0.0);

    Gathered sum = NOTHING;
    for (int steps_left = int(22.0 * FINENESS); span < end && sum.far.a > 1e-3 && steps_left > 0; --steps_left) {
        float from = span, before = inside;
        float near_top = max(across_top, abs(inside) - fog_softness());
        float stride = min(near_top, 1.0 / weather.fog_density) + 0.01 * span;
        span = steps_left > 1 ? min(span + stride / FINENESS, end) : end;
        inside = inside_fog(along(ray, span));
        float depth = mean_fill(before, inside, fog_softness()) * weather.fog_density * (span - from);

        float entry = before < 0.0 ? saturate(before / min(before - inside, -1e-6)) : 0.0;
        float share = entry + (1.0 - entry) * min(0.5, 1.0 / (depth + 1e-6));
        float seen = mix(from, span, share);
        vec3 radiance = fog_radiance(along(ray, seen), mix(before, inside, share), phases);
        gather(sum, shares_before(ray, mix(from, span, entry), span) * depth, through_haze(ray, seen, radiance));
    }
    // Or the sun's disc would show through.
    sum.near.a *= float(sum.near.a > 1e-3);
    sum.far.a *= float(sum.far.a > 1e-3);
    return sum;
}

#endif
