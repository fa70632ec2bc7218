#version 450
// A level strip of water between each station and the next.
#include "lib/river.glsl"
#include "lib/sprite.glsl"
#include "lib/view.glsl"

struct Station {
    vec3 position;  // metres from the source
    float half_width;
    vec2 heading;
    float grade;    // metres of drop for each metre along
    float whiteness;
    float run;      // repeats of the pattern from the source, counted in travel time
    float depth;
    float presence; // fades from 1 to 0 at the ends
    float unused;
};

layout(binding = OWN + 1) readonly buffer Stations { Station stations[]; };

layout(location = 0) out vec4 position_and_depth;
layout(location = 1) out vec4 flow;   // across from -1 to 1, the pattern across and along, and whiteness
layout(location = 2) out vec4 lie;    // heading, grade and presence
out float gl_ClipDistance[1];

void main() {
    vec2 corner = sprite_corner();
    Station station = stations[sprite_index() + uint(corner.y > 0.0)];
    // A stream that is narrower than a pixel is drawn wider and fainter, so that it does not break up.
    float half_width = max(station.half_width, 0.8 * pixel_size_at(river.source + station.position));
    float across = corner.x * half_width * 1.1;
    vec3 position = river.source + station.position + vec3(-station.heading.y, 0.0, station.heading.x) * across;
    position_and_depth = vec4(position, station.depth);
    flow = vec4(corner.x, across / river.pattern_size, station.run, station.whiteness);
    lie = vec4(station.heading, station.grade, station.presence * station.half_width / half_width);
    gl_Position = view_project_over_ground(position);
    gl_ClipDistance[0] = position.y - view.clip_height;
}
