#version 450
// Writes the scene's material to the G-buffer.
#include "lib/gbuffer_write.glsl"
#include "lib/light_map.glsl"
#include "lib/view.glsl"
#include "material"

const uint WIREFRAME = 1u, LOD_COLORS = 2u;
layout(constant_id = 0) const uint OVERLAYS = 0u;

layout(binding = 12) uniform sampler2DArray slope_tiles;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 slope_coordinates;
layout(location = 2) in vec3 lattice;

// Overlays glow, so that they read as well by night as by day.
Surface with_overlays(Surface surface, vec3 normal) {
    vec3 hue = 0.5 + 0.45 * cos(round(lattice.z) * 1.1 + vec3(0.0, 2.1, 4.2));
    vec3 color = ((OVERLAYS & LOD_COLORS) != 0u ? hue * hue : vec3(0.25)) * (0.45 + 0.4 * dot(normal, frame.sun_direction));
    if ((OVERLAYS & WIREFRAME) != 0u) {
        vec3 lines = vec3(lattice.xy, lattice.x + lattice.y);
        vec3 pixels = abs(lines - round(lines)) / max(fwidth(lines), 1e-6);
        color *= mix(0.08, 1.5, saturate(1.0 - min(pixels.x, min(pixels.y, pixels.z)) / view.samples_per_pixel));
    }
    return Surface(color, surface.normal, 1.0, 0.0, GLOWING);
}

void main() {
    vec2 slope = texture(slope_tiles, slope_coordinates).rg;
    vec2 light = ground_light(position);
    float altitude = position.y + frame.origin_altitude;
    vec3 pattern = vec3(position.x, altitude, position.z) / parameters.grain;
    pattern.xz += parameters.pattern_origin;
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    Surface surface = material(TerrainPoint(pattern, altitude, normal, light.x, light.y));
    write_surface(OVERLAYS != 0u ? with_overlays(surface, normal) : surface);
}
