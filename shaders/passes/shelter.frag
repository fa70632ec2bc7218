#version 450
// The share of the sky that one instance hides from the ground.

layout(location = 0) in vec3 offset_and_darkness;
layout(location = 1) flat in vec2 foot_and_top;
layout(location = 0) out vec4 out_color;

void main() {
    out_color = vec4(offset_and_darkness.z * (1.0 - smoothstep(0.45, 1.5, length(offset_and_darkness.xy))));
}
