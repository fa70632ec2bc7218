#version 450
// Makes the map of `weather/ground.glsl` from the tiles.
#include "lib/ground_height.glsl"
#include "lib/penumbra.glsl"
#include "weather/data.glsl"

layout(location = 0) out vec4 out_color;

Page page_under(vec2 place, float level) { return page_at(vec3(place.x, 0.0, place.y), level, PAGE_IS_LOADED); }

// The broad shape of the land. Even the coarsest tile may be too fine for it, so only every few samples are read.
float height_at(vec2 place) {
    Page page = page_under(place, weather.lift_level);
    float stride = clamp(exp2(floor(log2(0.5 * weather.cloud_size / frame.cell_size.x)) - page.level), 1.0, 64.0);
    vec2 cell = (page.texel - float(TILE_BORDER)) / stride, within = smoothstep(0.0, 1.0, fract(cell));
    vec4 corners;
    for (int index = 0; index < 4; ++index) {
        ivec2 texel = min((ivec2(cell) + ivec2(index & 1, index >> 1)) * int(stride), TILE_CELLS) + TILE_BORDER;
        corners[index] = max(texelFetch(height_tiles, ivec3(texel, page.slot), 0).r - frame.origin_altitude, weather.lowest_land);
    }
    vec2 rows = mix(corners.xz, corners.yw, within.x);
    return min(mix(rows.x, rows.y, within.y), frame.ground_heights.y);
}

void main() {
    vec2 across = gl_FragCoord.xy / float(WEATHER_GROUND_TEXELS);
    vec2 place = weather.ground_corner + across * weather.ground_side;
    Page page = page_under(place, weather.ground_level);
    float shadow = ground_height(page) - textureLod(penumbra_tiles, on_samples(page), 0.0).r - frame.ground_heights.x;

    // Air is lifted where the ground downwind is higher than that upwind, and more the nearer that is to the clouds.
    vec2 ahead = 0.4 * weather.cloud_size * weather.wind / max(length(weather.wind), 1.0);
    float lee = height_at(place + ahead), windward = height_at(place - ahead);
    float nearness = saturate(1.0 - (weather.cloud_base - max(lee, windward)) / weather.cloud_size);
    float lift = clamp(2.0 * (lee - windward) / weather.cloud_size, -1.0, 1.0) * nearness;

    // Both end before the map does, and soon after the land.
    vec2 to_edge = min(across, 1.0 - across);
    float beyond = -cells_inside(vec3(place.x, 0.0, place.y)) * frame.cell_size.x / weather.ground_side;
    float kept = smoothstep(0.002, 0.06, min(to_edge.x, to_edge.y)) * fade_out(0.0, 0.05, beyond) * float(page.level >= 0.0);
    out_color = vec4(mix(-0.1 * weather.ground_side, shadow, kept), lift * kept, 0.0, 0.0);
    out_color = clamp(out_color, -HALF_MAX, HALF_MAX);
}
