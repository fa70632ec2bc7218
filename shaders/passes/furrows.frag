#version 450
// Multiplies the albedo of farmland by its furrows, drills and tramlines.
#include "lib/areas.glsl"
#include "lib/depth_read.glsl"
#include "lib/noise.glsl"
#include "lib/view.glsl"

struct Tillage {
    vec2 middle;  // in samples
    vec2 heading;
    float furrow_gap;  // metres
    float furrow_depth;
    float tramline_depth;
    float unused;
};

layout(binding = OWN) readonly buffer Tillages { Tillage tillages[]; };

layout(location = 0) out vec4 out_albedo;
layout(location = 1) out vec4 out_normal;

// Metres between the passes of a sprayer, and of a drill.
const float TRAMLINE_GAP = 18.0;
const float DRILL_WIDTH = 4.5;

// From -1 to 1, and 0 where it is too fine to see.
float wave(float across, float gap, float blur) { return cos(2.0 * PI * across / gap) * fade_out(0.15, 0.6, blur / gap); }

void main() {
    float depth = read_depth(gl_FragCoord.xy);
    vec3 position = view.eye + view_offset(gl_FragCoord.xy, depth);
    mat2 steps = mat2(dFdx(position.xz), dFdy(position.xz));
    uint place = ~0u, tag;
    for (AreaList list = areas_at(position); list.next < list.end;) place = next_area(list, tag) ? tag : place;
    if (place == ~0u || depth == 0.0) discard;

    Tillage tillage = tillages[place];
    vec2 offset = (vec2(frame.origin_sample) - tillage.middle + frame.origin_fraction) * frame.cell_size + position.xz;
    vec2 aside = vec2(-tillage.heading.y, tillage.heading.x);
    float blur = max(dot(abs(aside * steps), vec2(1.0)), 1e-3), along = dot(offset, tillage.heading);
    float across = dot(offset, aside) + 1.2 * (textureLod(noise_texture, vec2(along, dot(offset, aside)) / 900.0, 2.0).x - 0.5);
    float clods = textureGrad(noise_texture, offset / 1.7, steps[0] / 1.7, steps[1] / 1.7).x - 0.5;
    float shade = 1.0 + tillage.furrow_depth * (wave(across + 0.35 * clods, tillage.furrow_gap, blur) + 3.0 * clods);
    shade *= 1.0 + 0.07 * wave(across, 2.0 * DRILL_WIDTH, blur) + 0.05 * wave(across, 0.5 * DRILL_WIDTH, blur);
    float from_wheel = abs(abs(mod(across, TRAMLINE_GAP) - 0.5 * TRAMLINE_GAP) - 0.9), width = 0.25 + 0.6 * blur;
    shade *= 1.0 - tillage.tramline_depth * (0.25 / width) * fade_out(0.5 * width, 1.5 * width, from_wheel);
    // What stands upright on a parcel is not its soil.
    float is_ground = smoothstep(0.5, 0.75, abs(normalize(cross(dFdx(position), dFdy(position))).y));
    out_albedo = vec4(vec3(mix(1.0, max(shade, 0.2), is_ground)), 1.0);
    out_normal = vec4(1.0);
}
