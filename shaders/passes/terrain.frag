#version 450
// Shades the ground's triangles as they are drawn: for a user's own material, for the faces of a
// cube, and for views of the mesh. All else goes through `ground.frag`.
#include "lib/gbuffer_write.glsl"
#include "lib/ground_surface.glsl"
#include "lib/cut_out.glsl"
#include "material"

layout(location = 0) in vec4 position_and_level;
layout(location = 1) in vec4 in_tile;

// Overlays glow, so that they read as well by night as by day.
Surface with_overlays(Surface surface, vec3 normal) {
    vec3 hue = 0.5 + 0.45 * cos(round(position_and_level.w) * 1.1 + vec3(0.0, 2.1, 4.2));
    vec3 color = ((OVERLAYS & LOD_COLORS) != 0u ? hue * hue : vec3(0.25)) * (0.45 + 0.4 * dot(normal, frame.sun_direction));
    if ((OVERLAYS & WIREFRAME) != 0u) {
        vec2 lattice = (in_tile.xy - float(TILE_BORDER)) / round(in_tile.w);
        vec3 lines = vec3(lattice, lattice.x + lattice.y);
        vec3 pixels = abs(lines - round(lines)) / max(fwidth(lines), 1e-6);
        color *= mix(0.08, 1.5, saturate(1.0 - min(pixels.x, min(pixels.y, pixels.z)) / view.samples_per_pixel));
    }
    return Surface(color, surface.normal, 1.0, 0.0, GLOWING);
}

void main() {
    vec3 position = position_and_level.xyz;
    metres_per_pixel = mat2x3(dFdx(position), dFdy(position));
    tile_per_pixel = mat2(dFdx(in_tile.xy), dFdy(in_tile.xy)) / TILE_TEXELS;
    vec3 normal = ground_normal(in_tile.xyz);
    Surface surface = ground_surface(position, in_tile.xyz, normal);
    write_surface((OVERLAYS & (WIREFRAME | LOD_COLORS)) != 0u ? with_overlays(surface, normal) : surface);
    discard_if_cut_out(position, in_tile.xyz);
}
