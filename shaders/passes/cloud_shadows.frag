#version 450
// Follows the sun's rays down through the clouds, for `weather/shade.glsl`. It is a Beer shadow map (Hillaire, 2020).
#include "weather/shapes.glsl"

layout(constant_id = 0) const int STEPS = 8;

layout(location = 0) out vec4 out_color;

void main() {
    vec2 place = place_on_cloud_maps(gl_FragCoord.xy / float(CLOUD_SHADOW_TEXELS));
    vec3 on_base = vec3(place.x, weather.cloud_base, place.y);
    vec3 through = weather.to_cloud_light * (weather.cloud_thickness / weather.to_cloud_light.y);
    float filled = 0.0, moment = 0.0;
    for (int index = 0; index < STEPS; ++index) {
        float height = (float(index) + 0.5) / float(STEPS);
        vec3 position = on_base + through * height;
        vec2 column = column_at(position);
        // Billows are finer than the steps, so they are taken at their mean: a wide, soft edge.
        float fill = smoothstep(-0.3, 0.9, inside_column(position, column) / billow_height()) * ripeness(column) / float(STEPS);
        filled += fill;
        moment += fill * height;
    }
    float middle = (moment + 1e-4) / (filled + 1e-3);
    out_color = vec4(middle + 0.5 * filled, min(filled * length(through) * weather.cloud_density, 500.0), filled, 0.0);
}
