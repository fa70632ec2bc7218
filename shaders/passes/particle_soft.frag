#version 450
// A blended particle, which fades as it nears the ground or the water behind it.
#include "lib/soft_depth.glsl"

layout(location = 0) in vec2 corner;
layout(location = 1) flat in vec4 color;
layout(location = 2) flat in vec2 radius_and_ahead;

layout(location = 0) out vec4 out_color;

void main() {
    float ahead = radius_and_ahead.y;
    // Coarse terrain may stand this much too near.
    float allowance = 2.0 * view.lod_angle * ahead;
    float fade = saturate((clearance(gl_FragCoord.xy, ahead) + allowance) / (2.0 * radius_and_ahead.x));
    float alpha = color.a * fade * square(saturate(1.0 - dot(corner, corner)));
    out_color = vec4(color.rgb, 1.0) * alpha;
}
