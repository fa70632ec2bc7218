#version 450
// The mesh of a course, for the sheet of water and for the wet rock under it.
#include "lib/sprite.glsl"
#include "lib/view.glsl"
#include "lib/waterfall.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 flow;  // across from -1 to 1, along from 0 to 1, and whiteness
out float gl_ClipDistance[1];

void main() {
    int quad = int(sprite_index());
    ivec2 at = ivec2(quad % (COURSE_COLUMNS - 1), quad / (COURSE_COLUMNS - 1));
    at += ivec2(greaterThan(sprite_corner(), vec2(0.0)));
    vec4 point = course[at.y * COURSE_COLUMNS + at.x];
    position = fall.foot + point.xyz;
    flow = vec3(vec2(at) / vec2(COURSE_COLUMNS - 1, COURSE_ROWS - 1), point.w);
    flow.x = flow.x * 2.0 - 1.0;
    gl_Position = view_project_over_ground(position);
    gl_ClipDistance[0] = position.y - view.clip_height;
}
