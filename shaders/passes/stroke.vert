#version 450
// A quad round each segment of a line. Lengths are pixels of the finished picture.
#include "lib/view.glsl"

struct Segment {
    vec4 ends;
    vec4 neighbours;  // the points before and after; its own ends where there are none
    vec2 depths;
    vec2 dash;        // the lengths of a dash and a gap
    float along;      // the line, at its start
    float radius;
    uint color;
    float slack;      // by which drawn ground may stand over the true ground
    float hidden_opacity;
    float unused[3];
};

layout(binding = OWN) readonly buffer Segments { Segment segments[]; };

layout(location = 0) flat out vec4 ends;
layout(location = 1) flat out vec4 neighbours;
layout(location = 2) flat out vec4 depths_and_dash;
layout(location = 3) flat out vec4 along_radius_slack_hidden;
layout(location = 4) flat out vec4 color;

void main() {
    Segment segment = segments[gl_VertexIndex >> 2];
    ends = segment.ends;
    neighbours = segment.neighbours;
    depths_and_dash = vec4(segment.depths, segment.dash);
    along_radius_slack_hidden = vec4(segment.along, segment.radius, segment.slack, segment.hidden_opacity);
    color = unpackUnorm4x8(segment.color);

    vec2 way = ends.xy == ends.zw ? vec2(1.0, 0.0) : normalize(ends.zw - ends.xy);
    vec2 corner = vec2(gl_VertexIndex & 1, (gl_VertexIndex >> 1) & 1) * 2.0 - 1.0;
    vec2 pixel = (corner.x < 0.0 ? ends.xy : ends.zw) + mat2(way, -way.y, way.x) * corner * (segment.radius + 1.0);
    gl_Position = vec4(pixel * view.samples_per_pixel / view.size * 2.0 - 1.0, 0.0, 1.0);
}
