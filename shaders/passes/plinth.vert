#version 450
// One quad for each stretch of the terrain's outline, from the ground or the water down to the floor.
#include "lib/frame.glsl"
#include "lib/view.glsl"

struct Wall {
    vec4 ends;     // two grid samples; clockwise round the land, seen from above
    vec2 heights;  // metres
    vec2 normal;
};

layout(binding = OWN) readonly buffer Walls { Wall walls[]; };

layout(location = 0) out vec4 position_and_depth;  // W is metres below the ground
layout(location = 1) out vec2 normal;
out float gl_ClipDistance[1];

void main() {
    Wall wall = walls[gl_VertexIndex >> 2];
    bool is_second = (gl_VertexIndex & 1) != 0, is_top = (gl_VertexIndex & 2) == 0;
    vec2 grid_sample = is_second ? wall.ends.zw : wall.ends.xy;
    vec2 xz = (grid_sample - vec2(frame.origin_sample) - frame.origin_fraction) * frame.cell_size;
    float ground = (is_second ? wall.heights.y : wall.heights.x) - frame.origin_altitude;
    // Coarse terrain may stand this far above the true edge, and would leave a slit.
    float slack = view.lod_angle * distance(vec3(xz.x, ground, xz.y), view.eye);
    vec3 position = vec3(xz.x, is_top ? max(ground + 0.6 * slack, frame.water_height + 0.15 * slack) : frame.floor_height, xz.y);
    position_and_depth = vec4(position, ground - position.y);
    normal = wall.normal;
    gl_Position = view_project(position);
    // A shade nearer, to hide the skirt of a chunk that ends at a hole.
    gl_Position.z *= 1.00003;
    gl_ClipDistance[0] = position.y - view.clip_height;
}
