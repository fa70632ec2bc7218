#version 450
// The height of a tree as a light finds it: a cone within its crown, whose ragged edge lets most light through.
layout(location = 0) in vec3 offset_and_darkness;
layout(location = 1) flat in vec2 foot_and_top;

const float SOLID_RADIUS = 0.7;

void main() {
    float outward = length(offset_and_darkness.xy) / SOLID_RADIUS;
    if (outward > 1.0) discard;
    gl_FragDepth = clamp(mix(foot_and_top.y, foot_and_top.x, 0.7 * outward), 0.0, 1.0);
}
