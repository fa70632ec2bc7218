// Quads drawn through the shared index buffer: four vertices each.
#ifndef SPRITE_GLSL
#define SPRITE_GLSL

uint sprite_index() { return uint(gl_VertexIndex) >> 2; }
vec2 sprite_corner() { return vec2(gl_VertexIndex & 1, (gl_VertexIndex >> 1) & 1) * 2.0 - 1.0; }

// Two unit vectors across a line of sight, the second as near to `along` as it can be.
mat2x3 sprite_axes(vec3 sight, vec3 along) {
    vec3 across = normalize(cross(sight, along + vec3(1e-3, 0.0, 2e-3)));
    return mat2x3(across, normalize(cross(across, sight)));
}

#endif
