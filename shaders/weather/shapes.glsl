// Where there is cloud or fog. Each is given as metres inside it, which are negative outside.
#ifndef WEATHER_SHAPES_GLSL
#define WEATHER_SHAPES_GLSL
#include "weather/data.glsl"

// Red is how high the cloud stands in its layer, from 0 to 1, and negative between clouds. Green is noise.
layout(binding = OWN) uniform sampler2D cloud_columns;
// Round heads with creases between them, from 0 to 1.
layout(binding = OWN + 1) uniform sampler3D billows;

// The metres inside over which a cloud, or the fog, gains its full density.
float cloud_softness() { return 0.03 * weather.cloud_size; }
float fog_softness() { return max(0.6 * weather.fog_swell, 0.01); }

// Metres by which billows move a cloud's outline, at most.
float billow_height() { return min(0.2 * weather.cloud_size, 0.42 * weather.cloud_thickness); }

float billow(vec3 at) { return 2.0 * textureLod(billows, at, 0.0).r - 1.0; }

vec2 column_at(vec3 position) { return textureLod(cloud_columns, on_cloud_maps(position.xz), 0.0).rg; }

// The share of the full density that a column has. Shreds and fringes are thin.
float ripeness(vec2 column) { return 0.06 + 0.94 * square(smoothstep(-0.3, 0.3, column.r)); }

// With no billows, base or top.
float inside_column(vec3 position, vec2 column) {
    float height = saturate((position.y - weather.cloud_base) / weather.cloud_thickness);
    // Sides stand steep over the base, and lean in towards the top.
    float needed = mix(height * sqrt(height), height, weather.closure);
    return (column.r - needed) * min(0.8 * weather.cloud_thickness, 0.5 * weather.cloud_size);
}

// The noise of the column shifts the billows, so that their repeats are not alike.
vec3 among_billows(vec3 position, vec2 column) {
    return weather.cloud_billows + position / (BILLOW_SIZES * weather.cloud_size) + column.g * vec3(0.11, 0.2, -0.09);
}

// `swelling` is from -1 to 1.
float inside_cloud(vec3 position, vec2 column, float swelling) {
    float over_base = position.y - weather.cloud_base;
    // Vapour condenses at one height, so a base is nearly flat. That of a closed layer sags in rolls.
    float base = over_base - billow_height() * mix(0.12, 0.4, weather.closure) * (1.0 - swelling);
    float top = weather.cloud_thickness - over_base;
    return min(inside_column(position, column) + billow_height() * swelling, min(base, top));
}

// The broad billows and the fine ones. `detail` is from 0 to 1.
vec2 swellings_at(vec3 position, vec2 column, float detail) {
    vec3 at = among_billows(position, column);
    return vec2(billow(at), detail * billow(4.0 * at.zxy));
}

float inside_cloud(vec3 position, vec2 column, vec2 swellings) {
    return inside_cloud(position, column, swellings.x + 0.27 * swellings.y);
}

float inside_fog(vec3 position) {
    vec3 at = weather.fog_billows + position * vec3(1.0, 2.0, 1.0) / weather.fog_period;
    // A far broader pattern shifts the billows, so that their repeats are not alike.
    float banks = billow(at);
    at = 13.0 * at + 0.7 * banks;
    // Shears by whole numbers keep the period, and hide the lattice.
    float broad = billow(vec3(at.x + at.z, at.y, at.z - at.x));
    float swelling = 0.25 * banks + 0.9 * broad + 0.4 * billow(vec3(4.0 * at.x - 3.0 * at.z, 5.0 * at.y, 3.0 * at.x + 4.0 * at.z));
    return weather.fog_top - position.y + weather.fog_swell * clamp(swelling, -1.0, 1.0) + 0.5 * fog_softness();
}

// The mean density, from 0 to 1, along a step over which the metres inside change evenly. Being exact, it
// leaves no bands between steps, and so needs no noise to hide them.
float mean_fill(float from, float to, float softness) {
    vec2 ends = vec2(min(from, to), max(from, to) + 2e-3 * softness) / softness;
    vec2 ramp = clamp(ends, 0.0, 1.0);
    float span = ends.y - ends.x;
    return (ramp.y - ramp.x) * 0.5 * (ramp.x + ramp.y) / span + saturate((ends.y - 1.0) / span);
}

#endif
