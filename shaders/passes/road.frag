#version 450
// Lays a road's surface, or its verge, over the ground in the G-buffer. The ground keeps its light.
#define BETWEEN in
#include "lib/depth_read.glsl"
#include "lib/noise.glsl"
#include "lib/random.glsl"
#include "lib/road.glsl"
#include "lib/surface.glsl"

layout(location = 0) out vec4 out_albedo;
layout(location = 1) out vec4 out_normal;

// Metres between the wheels of a cart or a car, and across the narrowest road with two lanes.
const float GAUGE = 1.6;
const float TWO_LANES = 5.4;

struct Paved {
    vec3 albedo;
    vec2 slope;  // across and along
    float roughness;
    float cover;
};

// The share of a pixel, `blur` metres wide, that lies within `half_width` of a line that is `off` metres away.
float band(float off, float half_width, float blur) {
    return clamp((half_width - off) / blur + 0.5, 0.0, 1.0) - clamp((-half_width - off) / blur + 0.5, 0.0, 1.0);
}

// From 0 to 1 in a wheel's track, and its slope across.
vec2 rut_at(vec2 at, float blur) {
    float wander = 0.3 * noise(vec2(0.31, at.y / 90.0)).x;
    float lane = road.half_width >= 0.5 * TWO_LANES ? 0.45 * road.half_width * sign(at.x) : 0.0;
    float in_lane = at.x - lane - wander;
    float off = abs(in_lane) - 0.5 * GAUGE, spread = 0.3 + 0.3 * blur;
    float depth = road.ruts * (0.3 / spread) * exp(-off * off / (spread * spread));
    // A path has one track, and a square has none.
    depth *= float(road.half_width > 0.6 * GAUGE && road.half_width < 7.0);
    depth *= 0.85 + 0.7 * noise(at / vec2(9.0, 40.0)).w;
    return depth * vec2(1.0, 0.1 * off * sign(in_lane) / (spread * spread));
}

Paved loose(vec2 at, float blur, bool is_dirt) {
    vec4 patches = noise(at / vec2(14.0, 37.0)), lumps = noise(at / 2.3), grit = noise(at / 0.41);
    vec2 rut = rut_at(at, blur);
    float stones = smoothstep(0.15, 0.45, grit.w) * (1.0 - rut.x) * (is_dirt ? 0.3 : 1.0);
    float shade = 1.0 + 0.35 * patches.x + 0.4 * lumps.w + 0.55 * grit.x * (1.0 - 0.6 * rut.x) + 0.45 * stones;
    // Wheels polish gravel pale, and press earth dark.
    shade *= is_dirt ? 1.15 - 0.65 * rut.x : 0.78 + 0.7 * rut.x;
    float crown = band(abs(at.x + 0.5 * lumps.x), 0.3, max(blur, 0.25)) * float(road.half_width > 0.6 * GAUGE && road.half_width < 0.5 * TWO_LANES);
    float grass = crown * clamp(road.ruts * (is_dirt ? 1.6 + 2.0 * patches.w + 2.0 * grit.x : 0.5 + 2.0 * patches.w + grit.x), 0.0, 1.0);
    return Paved(road.color * shade, vec2(rut.y, 0.0) + 0.12 * lumps.yz + 0.3 * grit.yz, 0.95, 1.0 - min(grass, 1.0));
}

Paved asphalt(vec2 at, float blur, float blur_along) {
    vec4 patches = noise(at / vec2(11.0, 45.0)), grit = noise(at / 0.3);
    float polish = rut_at(at, blur).x;
    vec3 albedo = road.color * (1.0 + 0.35 * patches.x + 0.5 * grit.x + 0.3 * polish);
    float dash = band(abs(mod(at.y, 9.0) - 4.5), 1.5, min(blur_along, 4.5));
    float lines = band(abs(at.x), 0.06, blur) * dash + band(abs(abs(at.x) - road.half_width + 0.3), 0.05, blur);
    lines *= float(road.half_width >= 0.5 * TWO_LANES) * (0.85 + 0.5 * grit.w);
    return Paved(mix(albedo, vec3(0.6), clamp(lines, 0.0, 1.0)), 0.08 * grit.yz, 0.8 - 0.2 * polish, 1.0);
}

Paved cobbles(vec2 at, float blur) {
    const vec2 SETT = vec2(0.24, 0.17);
    vec2 place = (at + 0.25 * noise(at / 7.0).xw) / SETT;
    place.x += 0.5 * floor(place.y);
    vec2 within = 2.0 * fract(place) - 1.0, edge = within * within * within;
    vec4 luck = random4(scramble(ivec2(floor(place)), 7u)) - 0.5;
    float seen = 1.0 - smoothstep(0.05, 0.16, blur);
    float sett = (1.2 + 0.6 * luck.x) * (1.0 - 0.7 * min(dot(edge, edge), 1.0));
    vec3 albedo = road.color * mix(1.0, sett, seen) * (1.0 + vec3(0.2, 0.05, -0.1) * luck.y * seen);
    return Paved(albedo * (1.0 + 0.4 * noise(at / 9.0).x), seen * (0.25 * luck.zw - 0.6 * edge), 0.75, 1.0);
}

void main() {
    vec3 position = view.eye + view_offset(gl_FragCoord.xy, read_depth(gl_FragCoord.xy));
    vec2 heading = normalize(lie.xy), aside = vec2(-heading.y, heading.x), offset = position.xz - middle.xz;
    vec2 at = vec2(dot(offset, aside), lie.w + dot(offset, heading));
    float pixel = pixel_size_at(middle);
    // Steps that have crossed an outline are far too long.
    vec2 blur = clamp(fwidth(at), 0.5 * pixel, 8.0 * pixel);

    bool is_loose = road.paving == PAVING_GRAVEL || road.paving == PAVING_DIRT;
    vec4 coarse = noise(at / vec2(30.0, 17.0)), fine = noise(at / 1.9);
    float past_end = max(max(-at.y, at.y - road.total_length), 0.0);
    float off = length(vec2(at.x, past_end));
    Paved paved;
    if (IS_VERGE) {
        float width = road.verge * (0.8 + 1.2 * coarse.w);
        float worn = 1.0 - clamp((off - road.half_width) / max(width, 1e-3), 0.0, 1.0);
        vec3 soil = vec3(0.15, 0.12, 0.075) * (1.0 + 0.8 * noise(at / 0.5).x);
        paved = Paved(soil, 0.3 * fine.yz, 1.0, 0.75 * smoothstep(0.15, 0.85, worn * (1.0 + 1.6 * fine.x)));
        paved.cover *= band(off, road.half_width + width, blur.x);
    } else {
        paved = is_loose ? loose(at, blur.x, road.paving == PAVING_DIRT)
            : road.paving == PAVING_ASPHALT ? asphalt(at, blur.x, blur.y) : cobbles(at, max(blur.x, 0.5 * blur.y));
        float ragged = (is_loose ? 1.0 : 0.15) * (0.45 * coarse.x + 0.4 * fine.w);
        paved.cover *= band(off, road.half_width + ragged, max(blur.x, is_loose ? 0.1 : 0.02));
    }
    // Where the bed has been cut away, or something stands on it, there is none of the road to see.
    float slack = 0.12 + 2.0 * view.lod_angle * distance(middle, view.eye);
    float bed = middle.y + lie.z * (at.y - lie.w);
    paved.cover *= 1.0 - smoothstep(slack, 2.0 * slack, abs(position.y - bed));

    vec2 slope = aside * paved.slope.x + heading * (paved.slope.y + lie.z);
    vec4 albedo, normal;
    pack_surface(Surface(paved.albedo, normalize(vec3(-slope.x, 1.0, -slope.y)), paved.roughness, 1.0, 1.0), albedo, normal);
    out_albedo = vec4(albedo.rgb, 1.0) * paved.cover;
    out_normal = vec4(normal.xyz, 1.0) * paved.cover;
}
