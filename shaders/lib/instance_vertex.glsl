// Places a vertex of a mesh or of an impostor.
#define BETWEEN out
#include "lib/instance.glsl"
#include "lib/instance_part.glsl"

layout(binding = OWN + 3) readonly buffer Instances { Instance instances[]; };

out float gl_ClipDistance[1];

// `height` runs from 0 at the model's foot to 1 at its top.
void emit(Instance instance, vec3 at, vec2 uv, vec4 own_color, float open, float height) {
    vec4 look = unpackUnorm4x8(instance.look);
    float sun = mix(1.0, sun_among_trees(height, look.a), past_shadows(at));
    uv_and_light = vec4(uv, sun, open * (1.0 - 0.42 * look.a * (1.0 - height)));
    vec3 tint = mix(look.ggg, look.rgb, part.strengths.z) * (255.0 / 64.0);
    color = part.color * own_color * vec4(tint * tint, 1.0);
    position = at;
    gl_Position = view_project(at);
    gl_ClipDistance[0] = at.y - view.clip_height;
}
