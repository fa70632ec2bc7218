#version 450
// A quad that faces the eye, and the view of its shape that is nearest to that direction.
#include "lib/instance_vertex.glsl"
#include "lib/sprite.glsl"

void main() {
    Instance instance = instances[sprite_index()];
    vec3 centre = instance.position + vec3(0.0, 0.5 * (part.top + part.bottom) * instance.scale, 0.0);
    vec3 sight = IS_SHADOW ? -view.forward : view.eye - centre;
    float span = length(sight), rise = max(sight.y / span, 0.0), run = sqrt(max(1.0 - rise * rise, 0.0));
    vec2 heading = normalize(sight.xz + vec2(0.0, 1e-6 * span)), corner = sprite_corner();
    vec2 size = vec2(part.radius, 0.5 * (part.top - part.bottom) * run + part.radius * rise) * instance.scale * IMPOSTOR_MARGIN;
    vec3 right = vec3(heading.y, 0.0, -heading.x), up = vec3(-heading.x * rise, run, -heading.y * rise);
    // Set back from the sun, a quad shades only the far side of its own tree.
    if (IS_SHADOW) centre += view.forward * 0.35 * size.x;

    float row = min(floor(asin(min(rise, 1.0)) / IMPOSTOR_ELEVATION_STEP + 0.35 + 0.3 * fract(7.0 * instance.rotation)), IMPOSTOR_ELEVATIONS - 1.0);
    float column = (atan(heading.x, heading.y) + instance.rotation) * IMPOSTOR_BEARINGS / (2.0 * PI);
    float side = float(textureSize(part_albedo, 0).y) / IMPOSTOR_ELEVATIONS;
    float level = log2(side * span * view.pixel_angle / (2.0 * max(size.x, size.y))) + 0.3;
    bearing = vec3(cos(instance.rotation), sin(instance.rotation), clamp(level, 0.0, log2(side) - 2.0));
    kept = vec3(unpackUnorm2x16(instance.kept), column);
    emission_uv = vec2(0.0);
    map_uvs = vec4(0.0);
    vec2 uv = vec2(0.5 + 0.5 * corner.x, (row + 0.5 - 0.5 * corner.y) / IMPOSTOR_ELEVATIONS);
    // From above, what shows of a tree is its top.
    float height = mix(0.5 + 0.5 * corner.y, 0.7, rise * rise);
    emit(instance, centre + right * corner.x * size.x + up * corner.y * size.y, uv, vec4(1.0), 1.0, height);
}
