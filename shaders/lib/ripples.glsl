// The shape of the water's surface: wind ripples, and rings and foam where falls land.
#ifndef RIPPLES_GLSL
#define RIPPLES_GLSL
#include "lib/frame.glsl"
#include "lib/noise.glsl"
#include "lib/random.glsl"
#include "lib/water.glsl"

struct Splash {
    vec2 centre;
    float width;
    float strength;
};

layout(binding = OWN + 1) readonly buffer Splashes { Splash splashes[]; };

struct Ripples {
    vec2 slope;
    float unresolved;  // variance of the slopes that are too fine for a pixel
    float foam;
};

// `per_x` and `per_y` are the metres that a pixel spans. The waves have unrelated lengths and
// headings, and each bends the next, so the pattern never repeats. `wander` is radians by which the
// crests stray, which keeps the few long waves that show from afar from forming a lattice.
Ripples wind_ripples(vec2 at, vec2 per_x, vec2 per_y, float gust, vec2 wander) {
    Ripples ripples = Ripples(vec2(0.0), 0.0, 0.0);
    vec2 bend = vec2(0.0);
    for (int index = 0; index < WAVE_COUNT; ++index) {
        vec4 wave = water.waves[index];
        float radians_per_pixel = square(dot(wave.xy, per_x)) + square(dot(wave.xy, per_y));
        float resolved = saturate(1.15 - 0.2 * radians_per_pixel);
        // A parabola in place of a sine: as good to the eye, and much cheaper on a CPU.
        float phase = fract((dot(wave.xy, at) + wave.z + bend.y + wander.x) / (2.0 * PI)) * 2.0 - 1.0;
        float rise = 4.0 * phase * (1.0 - abs(phase));
        ripples.slope += normalize(wave.xy) * (wave.w * rise * resolved);
        ripples.unresolved += 0.5 * wave.w * wave.w * (1.0 - resolved * resolved);
        bend = vec2(rise, 0.8 * bend.x - 0.5 * bend.y + 0.6 * rise);
        wander = vec2(-0.7 * wander.x - 0.6 * wander.y, 0.6 * wander.x - 0.7 * wander.y);
    }
    return Ripples(ripples.slope * gust, ripples.unresolved * gust * gust, 0.0);
}

// Lines of foam that run up the shallows, torn by noise. `at` is in the units of the gusts.
float surf(vec2 at, float depth, float blur) {
    vec4 lace = textureLod(noise_texture, at * 23.0, blur + 4.5) * 2.0 - 1.0;
    vec4 swell = textureLod(noise_texture, at * 3.0, blur + 1.6) * 2.0 - 1.0;
    float outward = depth / max(water.surf, 1e-6);
    float crest = square(1.0 - fract(1.7 * outward + cycle(0.13) + 1.5 * swell.x));
    float froth = (1.0 - outward) * (0.45 + 0.8 * crest) + 0.55 * lace.w + 0.25 * swell.w;
    return smoothstep(0.35, 0.8, froth) * fade_out(0.7, 1.0, outward);
}

// Rings that spread from drops: one at a time in each cell of two grids. `footprint` is the metres across a pixel.
void add_raindrops(inout Ripples ripples, vec2 at, float footprint, float rain) {
    float resolved = fade_out(0.015, 0.07, footprint);
    for (uint grid = 0u; grid < 2u; ++grid) {
        vec2 place = (at + water.drop_origin) / RAINDROP_CELL + 0.5 * float(grid);
        ivec2 cell = ivec2(floor(place)) & (RAINDROP_CELLS - 1);
        float life = 64.0 * cycle(1.3 / 64.0) + random4(scramble(cell, grid)).x;
        vec4 drop = random4(scramble(cell, 2u + grid + 2u * (uint(life) & 63u)));
        vec2 offset = fract(place) - 0.35 - 0.3 * drop.xy;
        float outward = max(length(offset), 1e-3), past_front = (outward - 0.3 * fract(life)) / 0.07;
        float ring = sin(6.0 * past_front) * square(saturate(1.0 - past_front * past_front)) * square(1.0 - fract(life));
        ripples.slope += offset * (0.55 * ring * resolved * step(drop.z, 1.5 * rain) / outward);
    }
    // Those too small to see dull the mirror.
    ripples.unresolved += 0.004 * rain * (1.0 - resolved);
}

void add_splashes(inout Ripples ripples, vec2 at, float footprint) {
    for (uint index = 0u; index < water.splash_count; ++index) {
        Splash splash = splashes[index];
        vec2 offset = (at - splash.centre) / splash.width;
        float outward = max(length(offset), 1e-3);
        vec2 polar = vec2(atan(offset.y, offset.x) * (1.5 / PI), 0.5 * outward - cycle(0.09));
        float blur = log2(max(footprint / splash.width * 50.0, 1.0));
        vec4 churn = textureLod(noise_texture, polar, blur) * 2.0 - 1.0;

        float rings = sin(2.0 * PI * (outward * 4.5 - cycle(0.55)) + 2.0 * churn.x);
        float resolved = saturate(1.3 - 9.0 * footprint / splash.width);
        float reach = splash.strength * square(saturate(1.0 - outward / 6.0)) / (1.0 + outward);
        ripples.slope += (offset / outward * rings * resolved * 0.16 + churn.yz * 0.2 / (1.0 + outward)) * reach;
        float froth = smoothstep(0.0, 0.9, 1.15 - 0.95 * outward + 1.1 * churn.w + 0.5 * churn.y);
        ripples.foam = max(ripples.foam, froth * saturate(2.2 - outward) * saturate(splash.strength));
    }
}

#endif
