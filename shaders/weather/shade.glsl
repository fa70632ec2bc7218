// What clouds and fog take from the sun.
#ifndef WEATHER_SHADE_GLSL
#define WEATHER_SHADE_GLSL
#include "lib/sky_data.glsl"
#include "weather/data.glsl"

// For each ray of the sun, where it crosses the clouds' base: the height in the layer, from 0 to 1, at which
// it meets cloud, and its optical depth in all. Blue is the heights that this is spread over.
SHARED_IMAGE(sampler2D, cloud_shadows);

// The optical depth from a position towards the sun.
float cloud_depth_to_sun(vec3 position) {
    float above = position.y - weather.cloud_base;
    vec2 on_base = position.xz - weather.to_cloud_light.xz * (above / weather.to_cloud_light.y);
    vec3 ray = textureLod(cloud_shadows, on_cloud_maps(on_base), 0.0).rgb;
    return ray.g * saturate((ray.r - above / weather.cloud_thickness) / max(ray.b, 0.02));
}

// The share of the sun that comes straight through the clouds.
float under_clouds(vec3 position) {
    if ((SKY_PARTS & SKY_CLOUD_SHADOWS) == 0u) return 1.0;
    // Most of what thin cloud scatters goes on nearly as it came.
    return mix(1.0, exp(-0.35 * cloud_depth_to_sun(position)), weather.cloud_shadows);
}

// The optical depth of the fog from a position towards the sun.
float fog_depth_to_sun(vec3 position) {
    return weather.fog_density * max(weather.fog_top - position.y, 0.0) / max(frame.sun_direction.y, 0.1);
}

float under_fog(vec3 position) {
    if ((SKY_PARTS & SKY_FOG) == 0u) return 1.0;
    return exp(-0.35 * fog_depth_to_sun(position));
}

// The share of the sun that comes straight through both.
float under_weather(vec3 position) { return under_clouds(position) * under_fog(position); }

// The `ambient` radiance at a position, with the sunlight that fog has scattered and less what it has turned back.
// `open` is the share of the sky that it sees.
vec3 ambient_in_fog(vec3 ambient, float open, vec3 position) {
    if ((SKY_PARTS & SKY_FOG) == 0u) return ambient;
    float passed = diffused(weather.fog_density * max(weather.fog_top - position.y, 0.0));
    vec3 sun = frame.sun_light * (max(frame.sun_direction.y, 0.0) * under_clouds(position) / PI);
    return (ambient + sun * open * (1.0 - under_fog(position))) * passed;
}

#endif
