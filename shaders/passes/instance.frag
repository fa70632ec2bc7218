#version 450
// Writes a mesh or an impostor to the G-buffer.
#include "lib/gbuffer_write.glsl"
#include "lib/instance_color.glsl"

layout(constant_id = 3) const bool HAS_BACK = false;
layout(constant_id = 4) const bool GLOWS = false;

// A mesh's emission, or an impostor's normals and open sky.
layout(binding = OWN + 2) uniform sampler2D part_second;

layout(binding = OWN + 5) uniform sampler2D part_normals;
layout(binding = OWN + 6) uniform sampler2D part_occlusion;

// The map's axes are found from how its coordinates change across the pixel (Schüler, 2006), so no tangents are needed.
vec3 mapped_normal(vec3 normal) {
    vec3 stored = texture(part_normals, map_uvs.xy).xyz * 2.0 - 1.0;
    vec3 along_x = dFdx(position), along_y = dFdy(position);
    mat2x3 duals = mat2x3(cross(along_y, normal), cross(normal, along_x)) * sign(dot(cross(along_x, along_y), normal));
    vec3 right = duals * vec2(dFdx(map_uvs.x), dFdy(map_uvs.x)), down = duals * vec2(dFdx(map_uvs.y), dFdy(map_uvs.y));
    vec3 tilt = stored.x * right / max(length(right), 1e-30) - stored.y * down / max(length(down), 1e-30);
    return normal * max(stored.z, 0.01) + part.strengths.x * tilt;
}

void main() {
    // All that needs derivatives comes before anything is discarded.
    vec2 uv = part_uv();
    vec3 normal = bearing, glow = vec3(0.0);
    if (GLOWS) glow = part.emission * texture(part_second, emission_uv).rgb;
    float open = 1.0;
    if (HAS_MAPS) {
        normal = mapped_normal(normalize(normal));
        open = mix(1.0, texture(part_occlusion, map_uvs.zw).r, saturate(part.strengths.y));
    }
    if (HAS_BACK) {
        vec3 face = cross(dFdx(position), dFdy(position));
        normal *= dot(face, bearing) * dot(face, view.eye - position) < 0.0 ? -1.0 : 1.0;
    }
    vec3 albedo = min(part_color(uv), 1.0);
    float sun = uv_and_light.z, sky = uv_and_light.w * open, pictured = 0.0;
    if (IS_IMPOSTOR) {
        vec4 own = textureLod(part_second, uv, bearing.z);
        normal = turned(own.xyz - 0.5, bearing.xy);
        sky *= own.a;
        pictured = 1.0;
    }
    normal = normalize(normal + vec3(0.0, 1e-5, 0.0));
    // Snow lies on what faces up and is open to the sky. A crown's normals are those of its outline, so it is dappled.
    float dapple = sin(5.1 * position.y + 2.0 * sin(2.3 * position.x) + 2.0 * sin(2.9 * position.z));
    float facing_up = IS_LEAF ? 0.35 * normal.y + 0.55 * sky + 0.22 * dapple - 0.24 : normal.y + 0.08 * dapple;
    float snow = saturate((position.y + frame.origin_altitude - shade.snow_line) / shade.snow_fade);
    albedo = mix(albedo, vec3(0.74, 0.77, 0.82), snow * smoothstep(0.48, 0.64, facing_up));
    // Twigs too fine for a shadow map shade what lies deep in a crown.
    if (IS_LEAF) sun *= saturate(0.15 + sky);
    // In all but the nearest maps a tree is a flat impostor, which casts no shadow on itself.
    float flatness = max(pictured, smoothstep(0.015, 0.05, length(position) / shade.shadow_reach));
    float exposed = mix(0.25, 0.85, saturate(dot(normal, frame.sun_direction) + sky - 0.6));
    if (IS_LEAF) sun *= mix(1.0, exposed, flatness * smoothstep(0.8, 1.2, part.top));
    Surface surface = Surface(albedo, normal, part.roughness, sun, saturate(sky) + STANDING);
    if (IS_LEAF) surface.sky += LEAF - STANDING;
    if (GLOWS) {
        // The G-buffer holds an albedo or a radiance, so what glows is lit as if it stood in the open.
        vec3 light = mean_sky() + 0.5 * frame.sun_light * saturate(dot(normal, frame.sun_direction)) / PI;
        if (max(glow.r, max(glow.g, glow.b)) > 0.004) surface = Surface(min(glow + albedo * light, HALF_MAX), normal, 1.0, 0.0, GLOWING);
    }
    write_surface(surface);
}
