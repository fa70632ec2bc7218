// Meadow, forest, heath, scree, rock and snow, chosen by height, slope and shelter.
#include "lib/material.glsl"

// Noise that repeats every `grains`, on a lattice turned by the whole-number `axis`. Height
// shears the lookup, so that cliffs are not streaked. YZ comes back as a gradient in world XZ.
vec4 ground_noise(vec3 at, float grains, vec2 axis, vec2 shear) {
    mat2 turn = mat2(axis.x, -axis.y, axis.y, axis.x);
    vec4 value = noise(turn * (at.xz + shear * at.y) / grains);
    return vec4(value.x, value.yz * turn / length(axis), value.w);
}

Surface material(TerrainPoint point) {
    vec4 broad = ground_noise(point.pattern, 2048.0, vec2(2.0, 1.0), vec2(0.0));
    vec4 medium = ground_noise(point.pattern, 256.0, vec2(2.0, -1.0), vec2(0.7, 0.5));
    vec4 fine = ground_noise(point.pattern, 64.0, vec2(3.0, 2.0), vec2(-0.5, 0.7));
    vec4 grit = ground_noise(point.pattern, 8.0, vec2(1.0, 3.0), vec2(0.6, -0.5));

    float steepness = length(point.normal.xz) / point.normal.y / parameters.cliff_slope;
    float shelter = saturate((1.0 - point.sky) * 5.0);
    float wander = 0.10 * broad.x + 0.05 * medium.w;
    float over_trees = (point.altitude - parameters.tree_line) / parameters.relief + wander;
    float over_snow = (point.altitude - parameters.snow_line) / parameters.relief + 0.6 * wander;
    float over_water = (point.altitude - parameters.water_level) / parameters.grain;
    float ragged = 0.22 * medium.x + 0.2 * fine.x + 0.08 * grit.x;

    vec3 meadow = mix(vec3(0.085, 0.14, 0.04), vec3(0.19, 0.2, 0.07), saturate(0.45 + broad.w + 0.7 * medium.w));
    vec3 heath = mix(vec3(0.15, 0.15, 0.06), vec3(0.25, 0.2, 0.11), saturate(0.5 + medium.w + fine.w));
    vec3 albedo = mix(meadow, heath, smoothstep(-0.08, 0.14, over_trees));
    float forest = fade_out(-0.06, 0.03, over_trees)
                 * smoothstep(0.2, 0.42, steepness + 0.35 * broad.w + ragged - 0.25 * point.normal.z);
    albedo = mix(albedo, vec3(0.035, 0.07, 0.03) * (1.0 + fine.w), 0.85 * forest);

    float bare = steepness + ragged + clamp(over_trees, -0.12, 0.5) * 1.1;
    float shingle = fade_out(0.3, 1.3, over_water + 3.0 * ragged);
    float scree = max(smoothstep(0.75, 1.0, bare + 0.15 * shelter), shingle);
    albedo = mix(albedo, vec3(0.27, 0.25, 0.22) * (1.0 + 0.4 * grit.w), scree * 0.8);
    float rock = smoothstep(0.95, 1.1, bare);
    vec3 stone = mix(vec3(0.17, 0.16, 0.16), vec3(0.33, 0.3, 0.27), saturate(0.5 + 0.8 * medium.x + 0.6 * fine.w));
    albedo = mix(albedo, stone, rock) * (1.0 + 0.3 * fine.x + 0.35 * grit.x);

    // Snow lies longest in hollows and on north faces, and slides off cliffs.
    float lying = over_snow + 0.07 * shelter - 0.05 * point.normal.z + 0.1 * ragged
                - 0.3 * max(steepness + ragged - 0.85, 0.0);
    float snow = smoothstep(0.0, 0.02, lying);
    albedo = mix(albedo, vec3(0.82, 0.85, 0.9), snow);

    float wet = fade_out(0.1, 0.35, over_water + 0.5 * ragged);
    vec2 bumps = 0.55 * rock * medium.yz + (0.25 + 0.4 * max(rock, forest)) * fine.yz + 0.4 * grit.yz;
    bumps *= 1.0 - 0.75 * snow;
    vec3 normal = normalize(point.normal - vec3(bumps.x, 0.0, bumps.y));
    float roughness = mix(1.0 - 0.25 * max(rock, snow), 0.45, wet * step(0.0, over_water));
    return Surface(albedo * (1.0 - 0.4 * wet), normal, roughness, point.sun, square(point.sky));
}
