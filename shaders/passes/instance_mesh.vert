#version 450
// Pulls a model's vertices, and bends them in the wind.
#include "lib/instance_vertex.glsl"

struct Vertex {
    vec3 position;
    float sway;
    vec2 uv;
    uint normal_and_open;
    uint color;  // square roots
    vec4 emission_uv;  // padded
    vec4 map_uvs;      // of the normal map and of the occlusion map
};

layout(binding = OWN + 4) readonly buffer Vertices { Vertex vertices[]; };

// Each plant swings in its own time, and its outer parts flutter.
vec3 breeze(float phase, vec3 own) {
    float swing = sin(2.0 * PI * cycle(0.23) + phase), gust = 0.6 + 0.4 * sin(2.0 * PI * cycle(0.061) + 0.3 * phase);
    float flutter = sin(2.0 * PI * cycle(0.9) + 5.0 * phase + dot(own, vec3(1.7, 0.9, 1.3)));
    // It leans only in more than a breeze.
    float lean = 0.6 * clamp(shade.wind - 1.0, 0.0, 2.0);
    return shade.wind * gust * (shade.down_wind.xyz * (swing + lean) + vec3(0.1, 0.15, 0.25) * flutter);
}

// By the least rotation that takes Y to the top's direction.
vec3 leant(vec3 vector, uint bits) {
    vec2 lean = vec2(bitfieldExtract(int(bits), 0, 12), bitfieldExtract(int(bits), 12, 12)) / 2047.0;
    float upright = sqrt(max(1.0 - dot(lean, lean), 0.0)), down = dot(lean, vector.xz);
    vec2 level = vector.xz + lean * (vector.y - down / (1.0 + upright));
    return vec3(level.x, upright * vector.y - down, level.y);
}

void main() {
    Instance instance = instances[gl_InstanceIndex];
    Vertex vertex = vertices[gl_VertexIndex];
    vec2 turn = vec2(cos(instance.rotation), sin(instance.rotation));
    vec3 offset = leant(turned(vertex.position, turn), instance.lean);
    offset += vertex.sway * breeze(instance.rotation, vertex.position);
    vec4 normal = unpackUnorm4x8(vertex.normal_and_open), root = unpackUnorm4x8(vertex.color);
    bearing = leant(turned(normal.xyz - 128.0 / 255.0, turn), instance.lean);
    kept = vec3(unpackUnorm2x16(instance.kept), 0.0);
    emission_uv = vertex.emission_uv.xy;
    map_uvs = HAS_MAPS ? vertex.map_uvs : vec4(0.0);
    float height = saturate(vertex.position.y / max(part.top, 1e-3));
    emit(instance, instance.position + instance.scale * offset, vertex.uv, root * root, normal.w, height);
}
