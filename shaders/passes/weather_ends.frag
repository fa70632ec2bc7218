#version 450
// The nearest and the furthest surface in each cell between four rays of the weather's grid.
#include "weather/grid.glsl"
#include "weather/lit.glsl"

layout(constant_id = 0) const int STRIDE = 4;

layout(location = 0) out vec4 out_color;

void main() {
    ivec2 first = ivec2(weather_grid.first_pixel) + (ivec2(gl_FragCoord.xy) - 1) * STRIDE;
    vec2 ends = vec2(SKY_SPAN, 0.0);
    for (int index = 0; index < STRIDE * STRIDE; ++index) {
        ivec2 pixel = clamp(first + ivec2(index % STRIDE, index / STRIDE), ivec2(weather_grid.area.xy), ivec2(weather_grid.area.zw));
        float span = span_of(pixel, texelFetch(lit_scene, pixel, 0));
        ends = vec2(min(ends.x, span), max(ends.y, span));
    }
    // In kilometres, so that the sky's fits.
    out_color = vec4(1e-3 * ends, 0.0, 0.0);
}
