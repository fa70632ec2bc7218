// Waves that are high enough to have an outline. A ray is marched to them, so they need no mesh.
#ifndef SWELL_GLSL
#define SWELL_GLSL
#include "lib/ground_height.glsl"
#include "lib/ripples.glsl"
#include "lib/view.glsl"

// Where a ray meets the water.
struct Swell {
    float height;  // metres over the level
    vec2 slope;
    float crest;   // from about -1 in a trough to 1 on the highest wave
    float share;   // of the open water's height that the waves have here
};

const Swell FLAT_WATER = Swell(0.0, vec2(0.0), 0.0, 0.0);
const float NO_HIT = 1e9;
const int SWELL_STEPS = 14;

// X is the height in open water, and YZ its slope. Crests are sharp and troughs wide, and each wave bends the next.
vec3 open_swell(vec2 at) {
    vec3 sum = vec3(0.0);
    float bend = 0.0;
    for (int index = SWELL_COUNT - 1; index >= 0; --index) {
        vec4 wave = water.swells[index];
        float phase = fract((dot(wave.xy, at) + wave.z + bend) / (2.0 * PI)) * 2.0 - 1.0;
        float from_crest = abs(phase), rise = 1.0 - from_crest * from_crest * (3.0 - 2.0 * from_crest);
        // The mean of the square is 13/35.
        sum.x += wave.w * (rise * rise - 13.0 / 35.0) * (35.0 / 22.0);
        sum.yz -= wave.xy * (wave.w * rise * phase * (1.0 - from_crest) * (12.0 / PI) * (35.0 / 22.0));
        bend = 0.9 * rise - 0.5 * bend;
    }
    return sum;
}

// Waves die away in the shallows, but for the last of them, which runs up the shore.
float share_of_swell(vec3 position) {
    Page page = page_at(position, page_level(pixel_size_at(position)), PAGE_IS_LOADED);
    float depth = frame.water_height - ground_height(page);
    depth = max(depth, 0.0) / max(1.0 - depth * water.per_bottomless, 1e-4) + min(depth, 0.0);
    // At a plinth the water must meet the wall's level top.
    float to_wall = frame.plinth_depth > 0.0 ? cells_inside(position) * frame.cell_size.x : 1e9;
    return min(cells_inside(position) < 0.0 ? 1.0 : saturate(0.3 + 0.45 * depth / water.swell), saturate(0.1 * to_wall / water.swell));
}

float height_over_swell(vec3 ray, float ahead, float share) {
    vec3 position = view.eye + ray * ahead;
    return position.y + drop_at(position) - frame.water_height - share * open_swell(position.xz).x;
}

// Metres ahead at which `ray` first goes under waves of that `share`, between `from` and `to`.
float first_crossing(vec3 ray, float from, float to, float share) {
    vec2 outside = vec2(from, height_over_swell(ray, from, share)), inside = vec2(NO_HIT, -1.0);
    for (int index = 1; index <= SWELL_STEPS && inside.x == NO_HIT; ++index) {
        float gone = float(index) / float(SWELL_STEPS);
        float ahead = mix(from, to, gone * (0.4 + 0.6 * gone)), over = height_over_swell(ray, ahead, share);
        if (over < 0.0) inside = vec2(ahead, over); else outside = vec2(ahead, over);
    }
    for (int index = 0; index < 4 && inside.x < NO_HIT; ++index) {
        float ahead = mix(outside.x, inside.x, saturate(outside.y / max(outside.y - inside.y, 1e-9)));
        float over = height_over_swell(ray, ahead, share);
        if (index == 3) return ahead;
        if (over < 0.0) inside = vec2(ahead, over); else outside = vec2(ahead, over);
    }
    return NO_HIT;
}

// Metres ahead at which `ray` meets the water. It meets the level at `to_level`, and the ground at `to_ground`.
float meet_swell(vec3 ray, float to_level, float to_ground, out Swell swell) {
    float over = view.eye.y - frame.water_height, descent = max(-ray.y, 1e-6);
    // An eye in a wave would see its inside, so those near a low eye are kept under it.
    float share = saturate(0.35 + 0.65 * over / water.swell);
    share = min(share, over < water.swell ? 0.9 * over / max(open_swell(view.eye.xz).x, 1e-4) : 1.0);
    // Past some tens of waves, they are too small to hide one another.
    float reach = 14.0 * 2.0 * PI / length(water.swells[0].xy) / length(ray);
    float crests = water.swell / descent;
    float from = over > water.swell ? to_level - min(crests, reach) : 0.0;
    float to = min(min(to_level + min(0.6 * crests, reach), from + 2.0 * reach), to_ground);

    float ahead = from < to ? first_crossing(ray, from, to, share) : NO_HIT;
    share *= share_of_swell(view.eye + ray * min(min(ahead, to_level), min(to_ground, from + 2.0 * reach)));
    ahead = from < to ? first_crossing(ray, from, to, share) : NO_HIT;
    // Ground under the level was lit as sea bed, so no trough may bare it.
    if (ahead == NO_HIT && to_level < to_ground) ahead = to < to_ground ? to_level : to_ground;

    vec3 position = view.eye + ray * min(ahead, 1e8), open = open_swell(position.xz);
    float resolved = fade_out(0.1, 0.8, pixel_size_at(position) * length(water.swells[0].xy) / max(sqrt(descent), 0.1));
    swell = Swell(share * resolved * open.x, share * resolved * open.yz, resolved * open.x / (0.55 * water.swell), share);
    return ahead;
}

// Its slope, and whitecaps where crests break. `at` is in the units of the gusts, of which `gust` is the strength.
void add_swell(inout Ripples ripples, Swell swell, vec2 at, float blur, float gust) {
    ripples.slope += swell.slope;
    vec4 lace = textureLod(noise_texture, at * 61.0, blur + 5.6) * 2.0 - 1.0;
    vec4 bubbles = textureLod(noise_texture, at * 307.0, blur + 7.8) * 2.0 - 1.0;
    vec4 patches = textureLod(noise_texture, at * 13.0, blur + 3.0) * 2.0 - 1.0;
    // More of them break as the water shoals.
    float breaking = 0.62 * swell.crest + 0.7 * patches.x + 0.25 * gust + 0.45 * water.whitecaps + 0.45 * (1.0 - swell.share) * swell.crest;
    float froth = smoothstep(0.78, 1.2, min(breaking, 1.05) + 0.55 * lace.w + 0.3 * lace.y + 0.35 * (bubbles.w + bubbles.y));
    // Old foam lies in veins.
    float veins = fade_out(0.0, 0.07, abs(lace.x + 0.4 * patches.w + 0.2 * bubbles.x)) * smoothstep(0.4, 1.0, breaking) * fade_out(-4.0, -1.0, blur);
    ripples.foam = max(ripples.foam, saturate(4.0 * water.whitecaps) * max(froth, 0.3 * veins));
}

#endif
