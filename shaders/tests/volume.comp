#version 450
// For the test of volumes: writes each texel of one from the middle between two texels of another.
layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;

layout(binding = 0) uniform sampler3D source;
layout(binding = 1, rgba8) writeonly uniform image3D target;

void main() {
    vec3 between = vec3(gl_GlobalInvocationID) + vec3(0.5, 0.5, 1.0);
    imageStore(target, ivec3(gl_GlobalInvocationID), textureLod(source, between / vec3(textureSize(source, 0)), 0.0));
}
