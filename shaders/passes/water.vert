#version 450
// The water is a plane, so its depth is linear across the screen: one triangle draws it all, to
// the horizon if need be, and the depth test finds the shore.
#include "lib/frame.glsl"
#include "lib/view.glsl"
#include "lib/water.glsl"

out float gl_ClipDistance[4];

void main() {
    vec2 uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
    vec3 ray = view_ray(uv * view.size);
    // Swell lies under the plane of its crests. From among those it may be anywhere in the picture.
    float under_eye = view.eye.y - frame.water_height - water.swell;
    bool is_among_crests = water.swell > 0.0 && under_eye < 0.2;
    float per_metre_ahead = -ray.y / under_eye;
    gl_Position = vec4(uv * 2.0 - 1.0, is_among_crests ? 1.0 : view.near * per_metre_ahead, 1.0);

    vec4 inside = vec4(ray.xz, -ray.xz) + vec4(-water.bounds.xy, water.bounds.zw) * per_metre_ahead;
    if (water.swell > 0.0) inside = vec4(1.0);
    gl_ClipDistance[0] = inside.x;
    gl_ClipDistance[1] = inside.y;
    gl_ClipDistance[2] = inside.z;
    gl_ClipDistance[3] = inside.w;
}
