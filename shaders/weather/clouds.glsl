// Marches a ray through the layer of clouds. Steps shorten as they near a cloud, and only those in one are lit.
#ifndef WEATHER_CLOUDS_GLSL
#define WEATHER_CLOUDS_GLSL
#include "lib/ambient.glsl"
#include "lib/sky.glsl"
#include "weather/droplets.glsl"
#include "weather/ray.glsl"
#include "weather/shade.glsl"
#include "weather/shapes.glsl"

// The radiance that a cloud sends towards the eye from a point that the march takes to be `inside` metres deep in it.
vec3 cloud_radiance(vec3 position, float inside, float detail, vec2 phases) {
    vec2 column = column_at(position), swellings = swellings_at(position, column, detail);
    // The march has placed the point only to within a step. Taking that error out keeps its steps from showing.
    float error = inside - inside_cloud(position, column, swellings);

    // Two short steps find the shade of billows, and the map that of whole clouds.
    vec2 reach = vec2(0.035, 0.17) * weather.cloud_size;
    vec3 nearer_on = position + frame.sun_direction * reach.x, further_on = position + frame.sun_direction * reach.y;
    vec2 nearer_column = column_at(nearer_on), further_column = column_at(further_on);
    float nearer = inside_cloud(nearer_on, nearer_column, swellings_at(nearer_on, nearer_column, detail)) + error;
    float further = inside_cloud(further_on, further_column, billow(among_billows(further_on, further_column))) + 0.5 * error;
    float metres = 1.6 * reach.x * mean_fill(inside, nearer, 1.5 * cloud_softness())
                 + (reach.y - reach.x) * mean_fill(nearer, further, 3.0 * cloud_softness());
    // A low sun shines in under the clouds that the map has in its way.
    float is_high = saturate(0.25 + frame.sun_direction.y / weather.to_cloud_light.y);
    float depth = metres * weather.cloud_density * ripeness(column) + 0.6 * is_high * cloud_depth_to_sun(further_on);

    float height = saturate((position.y - weather.cloud_base) / weather.cloud_thickness);
    // Hollows between billows see least of the sky.
    float buried = saturate(0.5 - 0.5 * swellings.x - 0.45 * swellings.y);
    float overhead = max(column.r - height, 0.0) * weather.cloud_thickness * weather.cloud_density;
    vec3 from_sky = ambient_radiance(vec3(0.0, 1.0, 0.0)) * diffused(0.5 * overhead) * (1.0 - 0.5 * buried);
    vec3 from_below = (0.3 * ambient_radiance(vec3(0.0, -1.0, 0.0)) + 0.13 * frame.haze_color) * (1.0 - 0.6 * height);
    // Light that has wandered far leaves by the side that faces the sun, and by heads more than by creases. Only a
    // large cloud holds it long enough to turn much of it back. The weights are from path-traced clouds.
    float leaving = inside_column(position, column) - inside_column(further_on, further_column);
    float facing = saturate(0.5 + 0.5 * leaving / reach.y);
    float bulk = max(column.r + 0.05, 0.0) * weather.cloud_thickness * weather.cloud_density;
    float wandered = facing * (1.5 * facing * diffused(0.2 * depth) + 2.2 * diffused(depth) * (1.0 - buried));
    wandered *= 1.0 - diffused(mix(0.3, 1.0, weather.closure) * bulk);
    vec3 radiance = weather.cloud_light * sunlit(phases, depth, wandered) + 0.6 * from_sky + from_below;

    // Under a closed layer all the light has been scattered many times. It is least under the thickest parts.
    float mottling = exp(clamp(3.0 * (mean_column() - column.r), -0.7, 0.6)) * (0.42 + buried) * underside();
    float is_underside = weather.closure * smoothstep(0.14, 0.6, (column.r - height) / mean_column());
    return mix(radiance, weather.overcast * mottling + weather.cloud_light * 0.5 * phases.y * exp(-0.25 * depth), is_underside);
}

// All rays are sampled on the same shells round the eye, and skip whole ones in clear air. With steps of their own,
// neighbouring rays would meet the billows in different places, which shows as moiré. The first shell is this share of
// a cloud's size thick, and each is thicker by this share.
const float FIRST_SHELL = 0.026, SHELL_GROWTH = 0.011;

float shell_at(float span) {
    return log(1.0 + span * SHELL_GROWTH / (FIRST_SHELL * weather.cloud_size)) * FINENESS / SHELL_GROWTH;
}

float span_of_shell(float shell) {
    return (exp(shell * SHELL_GROWTH / FINENESS) - 1.0) * FIRST_SHELL * weather.cloud_size / SHELL_GROWTH;
}

Gathered through_clouds(Ray ray, vec2 limits) {
    vec2 stretch = stretch_between(ray, weather.cloud_base, weather.cloud_base + weather.cloud_thickness);
    float reach = cloud_map_side() * (1.8 + 4.0 * weather.closure) + abs(weather.cloud_base);
    float span = max(stretch.x, limits.x), end = min(min(stretch.y, limits.y), min(ray.ends.y, reach));
    vec2 phases = phases_towards(ray.direction);
    vec3 position = along(ray, span);
    vec2 column = column_at(position);
    float inside = inside_cloud(position, column, swellings_at(position, column, 1.0));
    float density = weather.cloud_density * weather.cloud_opacity;

    vec3 behind = sky_backdrop(ray.direction).rgb;

    Gathered sum = NOTHING;
    float shell = floor(shell_at(span));
    int steps_left = int(170.0 * FINENESS);
    while (span < end && sum.far.a > 0.015 && steps_left > 0) {
        float from, before, fill, detail;
        do {
            from = span;
            before = inside;
            float clear = -0.6 * (inside_column(position, column) + 0.6 * billow_height());
            shell = max(shell + 1.0, floor(shell_at(span + max(clear, 0.0))));
            span = min(span_of_shell(shell), end);
            position = along(ray, span);
            column = column_at(position);
            detail = fade_out(8.0, 24.0, span / (FINENESS * weather.cloud_size));
            inside = inside_cloud(position, column, swellings_at(position, column, detail));
            fill = mean_fill(before, inside, cloud_softness()) * ripeness(column);
        } while (fill <= 0.0 && span < end && --steps_left > 0);
        --steps_left;

        // What is seen of a step lies within a mean free path of where it enters the cloud.
        float entry = before < 0.0 ? before / min(before - inside, -1e-6) : 0.0;
        float share = min(entry + min(0.5 * (1.0 - entry), 1.5 / (density * (span - from) + 1e-6)), 1.0);
        float seen = mix(from, span, share);
        vec3 radiance = cloud_radiance(along(ray, seen), mix(before, inside, share), detail, phases);
        // Far clouds sink into the sky behind them, and a closed layer into its own grey.
        float afar = 1.0 - exp(-weather.cloud_fading * max(seen - abs(weather.cloud_base), 0.0));
        radiance = mix(radiance, behind, afar);
        vec2 depths = shares_before(ray, mix(from, span, entry), span) * (fill * density * (span - from));
        gather(sum, depths, through_haze(ray, seen, radiance));
    }
    // The last of the light is taken too, or the sun's disc would show through.
    vec2 opacities = 1.0 - vec2(sum.near.a, sum.far.a), full = min(opacities / 0.985, 1.0);
    vec2 gains = full / max(opacities, 1e-6);
    return Gathered(vec4(sum.near.rgb * gains.x, 1.0 - full.x), vec4(sum.far.rgb * gains.y, 1.0 - full.y));
}

// A sheet of ice crystals, combed out by the wind.
Gathered through_cirrus(Ray ray) {
    float span = stretch_under(ray, weather.cirrus_height).y;
    vec2 place = ray.start.xz + ray.direction.xz * span, down_wind = normalize(weather.wind + vec2(1e-3, 0.0));
    vec2 at = weather.cirrus_origin + vec2(dot(place, down_wind), dot(place, vec2(-down_wind.y, down_wind.x))) / CIRRUS_PERIOD;
    float blur = log2(max(span * span / max(weather.cirrus_height, 1.0) * 2e-6, 1.0));
    vec4 sweep = textureLod(noise_texture, at, 2.5 + blur) * 2.0 - 1.0;
    vec4 fibres = textureLod(noise_texture, at * vec2(2.0, 9.0) + vec2(0.1, 0.22) * sweep.w, 0.3 + blur) * 2.0 - 1.0;
    float amount = smoothstep(0.0, 1.0, 1.5 * weather.cirrus - 0.55 + 1.5 * sweep.x) * square(saturate(0.55 + 0.8 * fibres.x + 0.4 * fibres.w));
    float depth = amount * 0.55 * smoothstep(0.015, 0.16, ray.direction.y) * float(span > 0.0);
    vec2 phases = phases_towards(ray.direction);
    Gathered sum = NOTHING;
    gather(sum, depth * step(vec2(span), ray.ends), weather.cloud_light * (0.07 + 0.4 * phases.y) + mean_sky());
    return sum;
}

#endif
