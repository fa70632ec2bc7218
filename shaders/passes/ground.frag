#version 450
// Shades each pixel of ground once, from its depth and its mark, however small its triangles are.
#include "lib/depth_read.glsl"
#include "lib/gbuffer_write.glsl"
#include "lib/ground_mark.glsl"
#include "lib/ground_surface.glsl"
#include "material"

layout(binding = OWN + 8) uniform usampler2D ground_marks;

// Whole samples are kept apart from the rest, so that far land loses no precision.
vec2 tile_texel(vec3 position, GroundMark mark, float stride) {
    const float PAIR = float(2 * TILE_CELLS);
    ivec2 in_pair = frame.origin_sample & (2 * TILE_CELLS << mark.tile_level) - 1;
    vec2 samples = (vec2(in_pair) + (position.xz / frame.cell_size + frame.origin_fraction)) / stride;
    samples -= vec2(mark.is_odd) * float(TILE_CELLS);
    return samples - PAIR * floor(samples / PAIR + 0.25) + float(TILE_BORDER);
}

void set_steps(mat2x3 metres, float stride) {
    metres_per_pixel = metres;
    vec2 per_metre = 1.0 / (frame.cell_size * stride * TILE_TEXELS);
    tile_per_pixel = mat2(metres[0].xz * per_metre, metres[1].xz * per_metre);
}

// A step that is far longer than `likely` metres has crossed an outline, to other ground or to a leaf.
mat2x3 believed(mat2x3 steps, float likely) {
    vec2 lengths = vec2(length(steps[0]), length(steps[1])) + 1e-20;
    vec2 shares = mix(vec2(1.0), likely / lengths, greaterThan(lengths, vec2(3.0 * likely)));
    return mat2x3(steps[0] * shares.x, steps[1] * shares.y);
}

void main() {
    uint bits = texelFetch(ground_marks, ivec2(gl_FragCoord.xy), 0).r;
    GroundMark mark = unpack_mark(bits);
    vec3 offset = view_offset(gl_FragCoord.xy, read_depth(gl_FragCoord.xy)), position = view.eye + offset;
    float stride = float(1 << mark.tile_level), span = length(offset);
    vec3 in_tile = vec3(tile_texel(position, mark, stride), mark.slot);
    mat2x3 steps = mat2x3(dFdx(position), dFdy(position));
    float head_on = span * view.pixel_angle;
    set_steps(believed(steps, 6.0 * head_on), stride);
    vec3 normal = ground_normal(in_tile);
    set_steps(believed(steps, head_on / max(abs(dot(normal, offset)) / span, 0.003)), stride);
    write_surface(ground_surface(position, in_tile, normal));
    if (bits == 0u) discard;
}
