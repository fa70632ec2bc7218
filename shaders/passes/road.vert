#version 450
// A strip over the bed of a road, between each station and the next.
#define BETWEEN out
#include "lib/road.glsl"
#include "lib/sprite.glsl"

struct RoadStation {
    vec3 position;  // metres from the start
    float along;
    vec2 heading;
    float grade;
    float unused;
};

layout(binding = OWN + 1) readonly buffer RoadStations { RoadStation stations[]; };

out float gl_ClipDistance[1];

void main() {
    vec2 corner = sprite_corner();
    RoadStation station = stations[sprite_index() + uint(corner.y > 0.0)];
    middle = road.start + station.position;
    lie = vec4(station.heading, station.grade, station.along);
    // There is room for a ragged edge, and for one that is blurred over a pixel.
    float reach = road.half_width + (IS_VERGE ? 1.6 * road.verge : 0.0) + 0.4 + 1.5 * pixel_size_at(middle);
    vec3 position = middle + vec3(-station.heading.y, 0.0, station.heading.x) * corner.x * reach;
    gl_Position = view_project_over_ground(position + vec3(0.0, 0.02, 0.0));
    gl_ClipDistance[0] = position.y - view.clip_height;
}
