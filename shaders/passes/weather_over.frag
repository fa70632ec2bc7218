#version 450
// Lays the marched weather over the lit picture.
#include "weather/lit.glsl"
#include "weather/seen.glsl"

layout(location = 0) out vec4 out_color;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 lit = finite(texelFetch(lit_scene, pixel, 0));
    vec4 before = weather_before(gl_FragCoord.xy, span_of(pixel, lit));
    out_color = vec4(clamp(lit.rgb * before.a + before.rgb, 0.0, HALF_MAX), lit.a);
}
