#version 450
// Multiplies the G-buffer: ground beside a fall is darker and glossier.
#include "lib/frame.glsl"
#include "lib/noise.glsl"
#include "lib/waterfall.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 flow;

layout(location = 0) out vec4 albedo_factor;
layout(location = 1) out vec4 normal_factor;

void main() {
    float ragged = noise((position.xz - fall.foot.xz) / (9.0 * fall.width)).x;
    float wet = fade_out(0.45, 1.0, abs(flow.x) + 0.4 * abs(ragged));
    wet *= smoothstep(0.0, 0.08, flow.y) * fade_out(0.98, 1.0, flow.y);
    albedo_factor = vec4(mix(vec3(1.0), vec3(0.4, 0.4, 0.46), wet), 1.0);
    normal_factor = vec4(1.0, 1.0, mix(1.0, 0.5, wet), 1.0);
}
