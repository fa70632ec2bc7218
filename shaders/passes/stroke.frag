#version 450
// A line with round joins, which shows wherever its middle does, and perhaps faintly elsewhere.
#include "lib/frame.glsl"
#include "lib/gbuffer_read.glsl"
#include "lib/view.glsl"

layout(location = 0) flat in vec4 ends;
layout(location = 1) flat in vec4 neighbours;
layout(location = 2) flat in vec4 depths_and_dash;
layout(location = 3) flat in vec4 along_radius_slack_hidden;
layout(location = 4) flat in vec4 color;

layout(location = 0) out vec4 out_color;

// Metres of forest that a track shows through.
const float CANOPY_DEPTH = 90.0;

float share_along(vec2 from, vec2 to) {
    return dot(gl_FragCoord.xy - from, to - from) / max(dot(to - from, to - from), 1e-9);
}

float distance_from(vec2 from, vec2 to) {
    return distance(gl_FragCoord.xy, mix(from, to, saturate(share_along(from, to))));
}

vec2 in_target(vec2 pixel) { return clamp(pixel * view.samples_per_pixel, vec2(0.0), view.size - 1.0); }

// Ground that is seen at a slant lies further off just above the line. A ridge in front does not.
bool shows(vec2 middle, float depth, float slack) {
    float furthest = min(read_depth(in_target(middle)), read_depth(in_target(middle - vec2(0.0, slack))));
    furthest = min(furthest, min(read_depth(in_target(middle - vec2(1.0))), read_depth(in_target(middle + vec2(1.0, -1.0)))));
    float ahead = view.near / depth, leeway = ahead * 2.0 * slack * view.pixel_angle * view.samples_per_pixel;
    if (texelFetch(gbuffer_albedo, ivec2(in_target(middle)), 0).a >= STANDING) leeway += CANOPY_DEPTH;
    return furthest * (ahead - leeway) <= view.near;
}

void main() {
    float share = share_along(ends.xy, ends.zw), gap = distance_from(ends.xy, ends.zw);
    float radius = along_radius_slack_hidden.y;
    // A line thinner than a pixel grows fainter instead.
    float cover = saturate(max(radius, 0.5) + 0.5 - gap) * min(2.0 * radius, 1.0);
    // Each pixel belongs to the nearest segment alone, or edges would be inked many times over.
    bool has_before = neighbours.xy != ends.xy;
    float rival = min(distance_from(neighbours.xy, ends.xy), distance_from(ends.zw, neighbours.zw));
    if (cover == 0.0 || (has_before && share < 0.0) || rival < gap - 1e-3) discard;

    share = saturate(share);
    vec2 dash = depths_and_dash.zw;
    if (dash.y > 0.0) {
        float along = along_radius_slack_hidden.x + share * distance(ends.xy, ends.zw), period = dash.x + dash.y;
        cover *= saturate(0.5 + 0.5 * dash.x - abs(mod(along + 0.5 * dash.y, period) - 0.5 * period));
    }
    if (!shows(mix(ends.xy, ends.zw, share), mix(depths_and_dash.x, depths_and_dash.y, share), along_radius_slack_hidden.z)) {
        cover *= along_radius_slack_hidden.w;
    }
    out_color = vec4(color.rgb, 1.0) * color.a * cover;
}
