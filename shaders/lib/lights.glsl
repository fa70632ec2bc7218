// Point lights, found through clusters laid over the ground, and how surfaces answer them.
#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL
#include "lib/ambient.glsl"
#include "lib/horizon.glsl"
#include "lib/view.glsl"
#include "lib/table.glsl"

struct PointLight {
    vec3 position;
    float inverse_range_squared;
    vec3 intensity;
    float radius_squared;
    vec4 horizon;  // its map's corner in the atlas, bearings and rings; no rings for no shadows
};

// Small and large lights have a grid each, so that neither sets the other's cluster size.
struct ClusterGrid {
    vec2 origin;
    vec2 size;
    float clusters_per_metre;
    uint first_cluster;
    vec2 unused;
};

SHARED_BLOCK(uniform, ClusterGrids) {
    ClusterGrid grids[2];
    uint first_horizon;  // in the light table
    uint caster_count;   // the lights that may cast shadows come first
} cluster_grids;
// Where each cluster's list starts, and then the lists of light indices.
SHARED_IMAGE(utexture2D, cluster_table);
// Two texels a light, then one for each caster's horizon, and an empty one for all the others.
SHARED_IMAGE(texture2D, light_table);
SHARED_IMAGE(sampler2D, light_horizons);

uint cluster_entry(uint index) { return texelFetch(cluster_table, table_texel(index), 0).r; }

PointLight light_at(uint index) {
    ivec2 texel = table_texel(2u * index);
    vec4 first = texelFetch(light_table, texel, 0), second = texelFetch(light_table, texel + ivec2(1, 0), 0);
    uint horizon = cluster_grids.first_horizon + min(index, cluster_grids.caster_count);
    return PointLight(first.xyz, first.w, second.xyz, second.w, texelFetch(light_table, table_texel(horizon), 0));
}

// The first list entry of the cluster at a position, and how many there are.
uvec2 cluster_list(ClusterGrid grid, vec3 position) {
    vec2 at = floor((position.xz - grid.origin) * grid.clusters_per_metre);
    bool inside = all(greaterThanEqual(at, vec2(0.0))) && all(lessThan(at, grid.size));
    uint cluster = grid.first_cluster + (inside ? uint(at.y * grid.size.x + at.x) : 0u);
    uint first = cluster_entry(cluster);
    return uvec2(first, inside ? cluster_entry(cluster + 1u) - first : 0u);
}

// The lights that may reach a position: call `next_light` while `remaining` is not zero.
struct LightList {
    uint remaining;
    uint small_count;
    uint small_first;
    uint large_first;
};

LightList lights_at(vec3 position) {
    uvec2 small = cluster_list(cluster_grids.grids[0], position);
    uvec2 large = cluster_list(cluster_grids.grids[1], position);
    return LightList(small.y + large.y, small.y, small.x, large.x - small.y);
}

struct Incident {
    vec3 direction;   // towards the light
    vec3 irradiance;  // on a surface that faces it
};

// The share of a light that clears the ground on its way to a position.
float unshadowed(PointLight light, vec3 position) {
    vec3 offset = on_terrain(position - light.position);
    float run = max(length(offset.xz), 1e-6), per_range = sqrt(light.inverse_range_squared);
    // A ring short of the position, so that ground does not shade itself.
    float ring = run * per_range * light.horizon.w - 1.0;
    vec2 at = vec2(0.5 + bearing_of(offset.xz) * light.horizon.z, clamp(ring - 0.5, 0.5, max(light.horizon.w - 0.5, 0.5)));
    vec2 horizon = textureLod(light_horizons, (light.horizon.xy + at) / vec2(textureSize(light_horizons, 0)), 0.0).rg;
    // Drawn ground may lie this far under the true one.
    float slope = (offset.y + view.lod_angle * distance(position, view.eye)) / run;
    // The edge widens behind what casts it, and by enough to hide the steps between bearings.
    float spread = sqrt(light.radius_squared) * max(per_range / max(horizon.y, 1e-3) - 1.0 / run, 0.0);
    float hidden = smoothstep(0.0, 1.0, (horizon.x - slope) / (spread + 0.04 * (1.0 + abs(slope))));
    return light.horizon.w > 0.0 ? 1.0 - hidden * saturate(ring) : 1.0;
}

Incident next_light(inout LightList list, vec3 position) {
    uint index = --list.remaining;
    uint entry = index + (index < list.small_count ? list.small_first : list.large_first);
    PointLight light = light_at(cluster_entry(entry));
    vec3 offset = light.position - position;
    float distance_squared = max(dot(offset, offset), 1e-12);
    float window = saturate(1.0 - square(distance_squared * light.inverse_range_squared));
    float falloff = window * window / max(distance_squared, light.radius_squared);
    return Incident(offset * inversesqrt(distance_squared), light.intensity * (falloff * unshadowed(light, position)));
}

Incident sunlight(float share) { return Incident(frame.sun_direction, frame.sun_light * share); }

float fresnel(float cosine, float head_on) {
    float grazing = 1.0 - saturate(cosine);
    return head_on + (1.0 - head_on) * square(square(grazing)) * grazing;
}

// GGX (Walter and others, 2007) times the cosine, with Kelemen's visibility term.
float highlight(vec3 normal, vec3 to_eye, vec3 to_light, float slope_spread, float head_on) {
    vec3 between = to_eye + to_light;
    float length_squared = max(dot(between, between), 1e-4);
    float facing_squared = square(dot(normal, between)) / length_squared;
    float spread = square(slope_spread);
    float facets = spread / (PI * square(max(1.0 - facing_squared, 0.0) + facing_squared * spread));
    float reflected = fresnel(0.5 * sqrt(length_squared), head_on);
    return facets * reflected / length_squared * saturate(dot(normal, to_light));
}

// White water scatters what reaches it in all directions, whichever way it faces.
vec3 scattered_light(vec3 position, float sun, float pixel_size) {
    vec3 irradiance = frame.sun_light * sun;
    for (LightList list = lights_at(position); list.remaining > 0u;) {
        irradiance += next_light(list, position).irradiance;
    }
    return irradiance * (0.7 / PI) + ambient_at(position, vec3(0.0, 1.0, 0.0), pixel_size).rgb;
}

#endif
