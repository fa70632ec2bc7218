// The weather of this frame. Heights are in metres above the main eye.
#ifndef WEATHER_DATA_GLSL
#define WEATHER_DATA_GLSL
#include "lib/frame.glsl"

SHARED_BLOCK(uniform, Weather) {
    vec3 cloud_light;        // the sun's irradiance at their height
    float cloud_base;
    vec3 overcast;           // the radiance under a closed layer
    float cloud_thickness;   // metres
    vec3 to_cloud_light;     // towards the sun, but never so low that a ray runs along the layer
    float cloud_size;        // metres from one to the next
    vec3 cloud_billows;      // the main eye, in repeats of the billows
    float cloud_density;     // extinction a metre
    vec3 fog_billows;
    float fog_top;
    vec2 cloud_corner;       // of their maps
    ivec2 cloud_cell;        // the texel of the endless pattern that lies there
    vec2 ground_corner;      // of the map of the ground
    float ground_side;       // metres
    float ground_level;      // of the tiles that it is made from
    vec2 wind;               // metres a second
    vec2 cirrus_origin;      // the main eye, in repeats of the cirrus
    float cloud_cover;
    float closure;           // 0 for clouds that stand apart, and 1 for a closed layer
    float cloud_shadows;     // the share of the sun that they can take
    float cloud_opacity;     // under 1 where they give way to the eye
    float fog_density;       // extinction a metre
    float fog_swell;         // metres by which its top rises and falls
    float fog_period;        // metres after which its billows repeat
    float greyness;          // how far the eye is under a closed layer
    float rain;
    float snow;
    float cirrus;
    float cirrus_height;
    float ridge_shafts;      // how far ridges shade the haze
    uint seed;
    float is_on_paper;       // 1 if it ends at the land's edge
    float lowest_land;       // or water
    float lift_level;        // of the tiles whose slopes lift the air
    float cloud_fading;      // into the sky behind them, a metre
    vec2 unused;
} weather;

// The share of their half width within which the maps of the clouds are true to scale. All the rest of the sky is
// squeezed into their rim, so that clouds reach the horizon.
const float TRUE_TO_SCALE = 0.55;

float cloud_map_side() { return CLOUD_MAP_SIZES * weather.cloud_size; }

// Where a place in XZ lies on those maps, from 0 to 1.
vec2 on_cloud_maps(vec2 place) {
    float outward = max(2.0 * length(place) / cloud_map_side(), 1e-6), past = max(outward - TRUE_TO_SCALE, 0.0);
    float squeezed = outward - past + past / (1.0 + past / (0.98 - TRUE_TO_SCALE));
    return (place * (squeezed / outward) - weather.cloud_corner) / cloud_map_side();
}

// The reverse.
vec2 place_on_cloud_maps(vec2 across) {
    vec2 place = weather.cloud_corner + across * cloud_map_side();
    float squeezed = max(2.0 * length(place) / cloud_map_side(), 1e-6), past = max(squeezed - TRUE_TO_SCALE, 0.0);
    return place * ((squeezed - past + past / max(1.0 - past / (0.98 - TRUE_TO_SCALE), 0.05)) / squeezed);
}

// A layer that is thicker than its clouds are wide has towers, which stand out of lower cloud.
float towering() { return saturate(weather.cloud_thickness / weather.cloud_size - 0.9); }

// About how high a closed layer stands, from 0 to 1.
float mean_column() { return mix(0.7, 0.42, towering()); }

// How bright the underside of a closed layer is drawn, over the light that it gives. Rain clouds look darker than they are.
float underside() { return 0.8 - 0.57 * weather.rain; }

// The share of light that gets through an optical depth of droplets, straight or scattered. This is the
// two-stream solution for an asymmetry of 0.85 (Bohren, 1987).
float diffused(float optical_depth) { return 1.0 / (1.0 + 0.11 * optical_depth); }

#endif
