#version 450
// A disc round each instance, in a map seen from above.
#include "lib/instance.glsl"
#include "lib/shared.glsl"
#include "lib/sprite.glsl"

layout(binding = OWN) readonly buffer Instances { Instance instances[]; };
layout(binding = OWN + 1) uniform Disc {
    float radius;
    float top;
    float darkness;
    float per_metre;
} disc;

layout(location = 0) out vec3 offset_and_darkness;  // the offset is in the instance's radii
layout(location = 1) flat out vec2 foot_and_top;    // from 0 to 1 through the map's cube

void main() {
    Instance instance = instances[sprite_index()];
    vec2 offset = 1.5 * sprite_corner();
    offset_and_darkness = vec3(offset, disc.darkness);
    foot_and_top = 0.5 + 0.5 * (instance.position.y + vec2(0.0, disc.top * instance.scale)) * disc.per_metre;
    gl_Position = vec4((instance.position.xz + disc.radius * instance.scale * offset) * disc.per_metre, 0.0, 1.0);
}
