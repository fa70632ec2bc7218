#version 450
// Sums the sun, the sky and the point lights on each surface. Alpha is the distance to it.
#include "lib/atmosphere.glsl"
#include "lib/contact_shade.glsl"
#include "lib/gbuffer_read.glsl"
#include "lib/ground_plan.glsl"
#include "lib/instance_shade.glsl"
#include "lib/lights.glsl"
#include "lib/sun_at.glsl"
#include "weather/shade.glsl"

layout(constant_id = 1) const bool HAS_LIGHTS = true;
layout(constant_id = 2) const uint CHANNEL = CHANNEL_COLOR;
layout(constant_id = 3) const bool IS_PLANTED = false;
layout(constant_id = 4) const bool HAS_CONTACT_SHADE = false;

layout(location = 0) out vec4 out_color;

// The radiance of sunlit crowns from below, for each unit of the sun's irradiance.
const vec3 SCATTERED = vec3(0.135, 0.14, 0.06) / PI;

// Foliage is many leaves that face all ways, and what passes through them comes out yellower.
vec3 through_leaves(Surface surface, vec3 to_eye, vec3 to_light) {
    float facing = dot(surface.normal, to_light), against = saturate(-dot(to_eye, to_light));
    float passed = 0.22 * saturate(0.6 - facing) + 0.6 * square(square(against));
    return surface.albedo * (saturate(0.25 + 0.8 * facing) + passed * vec3(1.25, 1.15, 0.45)) / PI;
}

bool is_leaf = false;

vec3 reflected(Surface surface, vec3 to_eye, Incident light) {
    if (is_leaf) return light.irradiance * through_leaves(surface, to_eye, light.direction);
    float diffuse = saturate(dot(surface.normal, light.direction)) / PI;
    float gloss = highlight(surface.normal, to_eye, light.direction, square(surface.roughness), 0.04);
    return light.irradiance * (surface.albedo * diffuse + gloss * (1.0 - surface.roughness));
}

// Water in its pores darkens a surface, and a film of it makes it glossy. Returns the sky that the film mirrors.
vec3 wet_by_rain(inout Surface surface, vec3 position, vec3 direction) {
    float wetness = saturate(2.5 * weather.rain) * fade_out(0.5, 1.0, (position.y - weather.cloud_base) / weather.cloud_thickness);
    // What only glows stays as it is.
    wetness *= float(surface.sky >= 0.0);
    // Snow drinks the rain, and grass and leaves break the film up.
    wetness *= fade_out(0.45, 0.65, surface.albedo.b);
    float greenness = saturate(4.0 * (surface.albedo.g - surface.albedo.r) / (surface.albedo.g + 1e-4));
    float film = wetness * (1.0 - 0.85 * greenness) * float(!is_leaf);
    surface.albedo *= 1.0 - 0.4 * wetness;
    surface.roughness = mix(surface.roughness, min(surface.roughness, 0.35), film);
    return ambient_radiance(reflect(direction, surface.normal)) * (film * min(fresnel(-dot(direction, surface.normal), 0.02), 0.12));
}

// Far ground dissolves towards the terrain's edge, along a rounded square. That haze lies low,
// so peaks stand out of it, as does all that is seen against the sky.
float edge_haze(vec3 position, vec3 direction, float span) {
    vec2 across = grid_sample_at(position) / frame.cells * 2.0 - 1.0;
    across *= across;
    float outward = sqrt(sqrt(length(across * across)));
    // Beside water, a wide fade would bleach the coasts.
    bool is_coast = frame.water_height > -1e18 && position.y > frame.water_height;
    float width = max(frame.edge_fade, 1e-6) * (is_coast ? 0.3 : 1.0);
    float metres = width * dot(frame.cells, frame.cell_size) * 0.25;
    float afar = saturate(span / metres);
    float ceiling = max(0.3 * (frame.ground_heights.y - frame.ground_heights.x), 0.5 * metres);
    afar *= position.y < frame.water_height ? 1.0 : fade_out(0.7, 1.2, (position.y - frame.ground_heights.x) / ceiling);
    return smoothstep(1.0 - width, 1.0, outward) * afar * fade_out(0.0, 0.03, direction.y);
}

void main() {
    Surface surface = read_surface(gl_FragCoord.xy);
    float own_depth = read_depth(gl_FragCoord.xy);
    vec3 offset = view_offset(gl_FragCoord.xy, own_depth);
    float span = length(offset);
    vec3 direction = offset / span;
    vec3 position = view.eye + offset;

    // The share of the sun that instances stop, and pass on to what stands deep among them.
    float scattered = 0.0;
    if (IS_PLANTED) {
        bool stands = surface.sky >= STANDING;
        is_leaf = surface.sky >= LEAF;
        surface.sky -= is_leaf ? LEAF : stands ? STANDING : 0.0;
        float height = 0.0;
        float on_ground = surface.sun;
        if (stands) surface.sun *= on_ground = sun_at(position, pixel_size_at(position), height);
        float past = past_instances(position, stands ? surface.normal : vec3(0.0));
        surface.sun *= past;
        if (surface.sky < OFF_GROUND) surface.sky *= beside_instances(position, height);
        float facing = 1.1 + 0.5 * (surface.normal.y + dot(surface.normal, frame.sun_direction));
        scattered = on_ground * (1.0 - past) * facing * saturate(surface.sky) * sqrt(saturate(1.0 - surface.sky));
        if (HAS_CONTACT_SHADE) {
            float contact = surface.sky >= 0.0 && surface.sky < OFF_GROUND ? contact_shade(gl_FragCoord.xy, own_depth) : 1.0;
            surface.sky *= contact;
            scattered *= contact;
            // Grass is in no map of shadows, so its creases lose some sun as well.
            surface.sun *= mix(contact, 1.0, 0.4);
        }
    }
    float past_weather = under_weather(position);
    surface.sun *= past_weather;
    scattered *= past_weather;
    vec4 ambient = ambient_at(position, surface.normal, pixel_size_at(position)) * max(surface.sky, 0.0);
    if (surface.sky >= OFF_GROUND) ambient = vec4(ambient_radiance(surface.normal), 1.0) * (surface.sky - OFF_GROUND);
    if (CHANNEL == CHANNEL_OCCLUSION) {
        out_color = vec4(surface.sun, ambient.a, 0.0, 0.0);
        return;
    }
    ambient.rgb += frame.sun_light * SCATTERED * scattered * sqrt(saturate(frame.sun_direction.y));
    ambient.rgb = ambient_in_fog(ambient.rgb, ambient.a, position);
    vec3 sheen = vec3(0.0);
    if ((SKY_PARTS & SKY_SHOWERS) != 0u) sheen = ambient.a * wet_by_rain(surface, position, direction);
    vec3 radiance = surface.albedo * ambient.rgb + sheen + reflected(surface, -direction, sunlight(surface.sun));
    // Daylight and moonlight have come down through the water; a point light may be in it.
    float depth = 0.0;
    bool is_sunken_but_dry = false;
    if ((SKY_PARTS & SKY_WET) != 0u) {
        // A wall under an outline stands on the very edge of the plan, which cannot tell its side.
        bool is_wall = frame.plinth_depth > 0.0 && surface.sky >= OFF_GROUND && abs(surface.normal.y) < 0.005;
        is_sunken_but_dry = position.y < frame.water_height && (is_wall || !may_be_flooded(position));
        depth = is_sunken_but_dry ? 0.0 : max(frame.water_height - position.y, 0.0);
        radiance *= exp(-frame.water_absorption * depth);
    }
    if (HAS_LIGHTS) {
        for (LightList list = lights_at(position); list.remaining > 0u;) {
            radiance += reflected(surface, -direction, next_light(list, position));
        }
    }
    if ((SKY_PARTS & SKY_EDGE_HAZE) != 0u) {
        vec3 beyond_edge = depth > 0.0 ? frame.water_color : haze_towards(direction) * forward_glow(direction);
        radiance = mix(radiance, beyond_edge, edge_haze(position, direction, span));
    }
    if (surface.sky < 0.0) radiance = surface.albedo;
    Veil veil = dry_air(view.eye, direction, span);
    if ((SKY_PARTS & SKY_WET) != 0u && !is_sunken_but_dry) veil = veil_along(direction, span);
    out_color = min(vec4(seen_through(veil, radiance), span), HALF_MAX);
}
