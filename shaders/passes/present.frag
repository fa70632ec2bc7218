#version 450
// Stretches the picture over a window.
#include "lib/display.glsl"
#include "lib/shared.glsl"

layout(constant_id = 0) const bool TARGET_ENCODES_SRGB = false;
layout(constant_id = 1) const bool KEEPS_ALPHA = true;

layout(binding = OWN) uniform sampler2D source;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 out_color;

void main() {
    vec4 color = textureLod(source, uv, 0.0);
    out_color = vec4(TARGET_ENCODES_SRGB ? decode_srgb(color.rgb) : color.rgb, KEEPS_ALPHA ? color.a : 1.0);
}
