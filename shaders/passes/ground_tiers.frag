#version 450
// For each block of pixels, the mark of the ground in it that has the finest tier; 0 if it has none.
#include "lib/shared.glsl"

layout(binding = OWN) uniform usampler2D ground_marks;

layout(location = 0) out uint out_mark;

void main() {
    vec2 corner = floor(gl_FragCoord.xy) * float(GROUND_BLOCK) + 1.0, per_pixel = 1.0 / vec2(textureSize(ground_marks, 0));
    uvec4 finest = uvec4(0u);
    for (int y = 0; y < GROUND_BLOCK; y += 2) {
        for (int x = 0; x < GROUND_BLOCK; x += 2) {
            finest = max(finest, textureGather(ground_marks, (corner + vec2(x, y)) * per_pixel));
        }
    }
    out_mark = max(max(finest.x, finest.y), max(finest.z, finest.w));
}
