// Trees as the ground's maps know them: shade under those nearby, and the crowns of those far off.
#ifndef CANOPY_GLSL
#define CANOPY_GLSL
#include "lib/material.glsl"
#include "lib/shade.glsl"

// The crowns' albedo, and the share of the ground that they hide from above.
SHARED_IMAGE(sampler2DArray, canopy_tiles);

// How many times more ground a tree hides along a direction than from above.
float slant(float cosine) { return 1.0 + 1.3 * sqrt(1.0 - min(cosine * cosine, 1.0)) / max(cosine, 0.12); }

Surface under_canopy(Surface ground, TerrainPoint point, vec3 position, vec4 canopy) {
    vec3 to_eye = -normalize(point.from_eye);
    // Crowns stand upright, so a slanting view does not blur them as it would a pattern on the ground.
    vec2 place = mat2(2.0, -1.0, 1.0, 2.0) * point.pattern.xz * parameters.grain / 2048.0;
    float level = log2(point.pixel_size / 3.0);
    vec4 crowns = textureLod(noise_texture, place, level) * 2.0 - 256.0 / 255.0;
    crowns.yz *= 1.5 + 0.4 * clamp(level, 0.0, 2.0);
    float depth = -log(1.0 - 0.98 * canopy.a);
    if (ground.sky > 0.0) ground.sky *= 1.0 - 0.5 * canopy.a;
    ground.sun *= exp(-depth * slant(dot(point.normal, frame.sun_direction)) * past_shadows(position));

    float afar = smoothstep(0.2, 0.62, length(position) / shade.canopy_reach);
    float clumped = depth * exp2(5.0 * crowns.y * (1.0 - canopy.a));
    float hidden = afar * (1.0 - exp(-clumped * slant(dot(point.normal, to_eye))));
    // What shows of a crown is the side towards the eye.
    vec3 normal = normalize(point.normal + 0.4 * to_eye + 1.5 * vec3(crowns.y, 0.0, crowns.z));
    float tone = max(0.9 + 0.35 * crowns.w + 1.3 * crowns.z, 0.25);
    float sun = 0.6 * point.sun * sun_among_trees(0.68, canopy.a);
    return Surface(mix(ground.albedo, canopy.rgb * tone, hidden), normalize(mix(ground.normal, normal, hidden)),
                   mix(ground.roughness, 1.0, hidden), mix(ground.sun, sun, hidden),
                   ground.sky < 0.0 ? ground.sky : mix(ground.sky, 0.68, hidden));
}

#endif
