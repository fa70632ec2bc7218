// The sun and the sky that instances keep from a surface.
#ifndef INSTANCE_SHADE_GLSL
#define INSTANCE_SHADE_GLSL
#include "lib/shade.glsl"
#include "lib/view.glsl"

SHARED_IMAGE(sampler2DArray, instance_shadows);
SHARED_IMAGE(sampler2D, shelter);

// `lift` is the normal of a surface that may be in the maps itself, and otherwise zero.
float past_instances(vec3 position, vec3 lift) {
    mat3 axes = mat3(shade.axes[0].xyz, shade.axes[1].xyz, shade.axes[2].xyz);
    vec3 place = position * axes;
    float side = float(textureSize(instance_shadows, 0).x), luck = pixel_noise(gl_FragCoord.xy);
    // A cascade ends at a distance and not at its map's edge, so no shadow changes when a map is moved.
    float ahead = dot(position, shade.main_forward.xyz) * (1.0 + 0.1 * luck), margin = 0.99;
    vec4 cascade = vec4(0.0);
    float layer = 0.0;
    for (int index = CASCADES - 1; index >= 0; --index) {
        vec3 within = abs(place - shade.cascades[index].xyz) * shade.cascades[index].w;
        bool holds = shade.cascades[index].w > 0.0 && ahead < shade.cascade_ends[index] && max(within.x, max(within.y, within.z)) < margin;
        cascade = holds ? shade.cascades[index] : cascade;
        layer = holds ? float(index) : layer;
    }
    float radius = 1.0 / max(cascade.w, 1e-9);
    place += (2.2 * (lift * axes) + vec3(0.0, 0.0, 1.5 * dot(lift, lift))) * (2.0 * radius / side) - cascade.xyz;
    float depth = 0.5 + 0.5 * place.z / (radius + SHADOW_OVERHANG);
    // A box three texels wide, over the sixteen that it touches.
    vec2 texel = (0.5 + 0.5 * place.xy * cascade.w) * side - 0.5, corner = floor(texel), share = texel - corner;
    float lit = 0.0;
    for (int quad = 0; quad < 4; ++quad) {
        vec2 is_far = vec2(quad & 1, quad >> 1);
        vec2 first = mix(1.0 - share, vec2(1.0), is_far), second = mix(vec2(1.0), share, is_far);
        vec4 nearest = textureGather(instance_shadows, vec3((corner + 2.0 * is_far) / side, layer));
        lit += dot(step(nearest, vec4(depth)), vec4(first.x, second.x, second.x, first.x) * vec4(second.yy, first.yy));
    }
    return mix(lit / 9.0, 1.0, cascade.w > 0.0 ? past_shadows(position) : 1.0);
}

// The share of the sky that is left at a position `height` metres above the ground.
float beside_instances(vec3 position, float height) {
    vec2 at = (position.xz - shade.shelter.xy) * shade.shelter.z;
    float hidden = textureLod(shelter, 0.5 + 0.5 * at, 0.0).r * float(shade.shelter.z > 0.0);
    return 1.0 - hidden * fade_out(0.7, 0.95, length(at)) * fade_out(0.0, 0.8, height);
}

#endif
