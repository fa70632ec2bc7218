#version 450
// Running water, blended over its lit bed.
#include "lib/lights.glsl"
#include "lib/noise.glsl"
#include "lib/river.glsl"
#include "lib/sky.glsl"
#include "lib/strands.glsl"
#include "lib/sun_at.glsl"
#include "weather/shade.glsl"

SHARED_IMAGE(sampler2DArray, slope_tiles);
SHARED_IMAGE(sampler2DArray, color_tiles);

layout(location = 0) in vec4 position_and_depth;
layout(location = 1) in vec4 flow;
layout(location = 2) in vec4 lie;

layout(location = 0) out vec4 out_color;

// The albedo of deep water, a little milky with silt.
const vec3 BODY = vec3(0.014, 0.058, 0.062);

const int BANK_STEPS = 16;

// The ground that a ray from the water meets, as its radiance and how surely it meets any.
vec4 mirrored_bank(vec3 position, vec3 bounce) {
    float along = 0.06 * river.pattern_size, least = 1.0;
    vec3 nearest = position;
    for (int count = 0; count < BANK_STEPS && least > -0.04; ++count) {
        vec3 at = position + bounce * along;
        Page page = page_at(at, page_level(pixel_size_at(at)), PAGE_IS_LOADED);
        float clearance = cells_inside(at) < 0.0 ? 1.0 : (at.y - ground_height(page)) / along;
        if (clearance < least) {
            least = clearance;
            nearest = at - vec3(0.0, clearance * along, 0.0);
        }
        along *= 1.52;
    }
    Page page = page_at(nearest, page_level(pixel_size_at(nearest)), PAGE_IS_LIT);
    vec2 slope = textureLod(slope_tiles, vec3(page.texel / TILE_TEXELS, page.slot), 0.0).rg;
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    vec3 albedo = textureLod(color_tiles, vec3((page.texel + 0.5 * float(1 << COLOR_LEVELS)) / TILE_TEXELS, page.slot), 0.0).rgb;
    float sun = sun_at(nearest, pixel_size_at(nearest)) * saturate(dot(normal, frame.sun_direction)) * under_weather(nearest);
    vec3 light = frame.sun_light * (sun / PI) + 0.8 * ambient_radiance(normal);
    return vec4((page.level < 0.0 ? vec3(0.06) : albedo) * light, fade_out(-0.02, 0.02, least));
}

void main() {
    vec3 position = position_and_depth.xyz;
    float whiteness = flow.w;
    // The patterns are laid out in travel time, so they stretch where the water speeds up.
    vec4 swirls = noise(vec2(flow.y, flow.z - river.phases.x));
    vec4 ripples = noise(vec2(flow.y * 3.0 + 0.3, flow.z * 3.0 - river.phases.y) + 0.04 * swirls.yz);
    vec2 tilt = (swirls.yz + ripples.yz) * (0.16 + 0.3 * whiteness) + vec2(0.0, lie.z);
    vec2 fall = lie.xy * tilt.y + vec2(-lie.y, lie.x) * tilt.x;
    vec3 normal = normalize(vec3(fall.x, 1.0, fall.y));
    vec3 direction = normalize(position - view.eye);
    float facing = saturate(-dot(direction, normal));

    float sun = sun_at(position, pixel_size_at(position)) * under_weather(position);
    Incident light = sunlight(sun);
    vec3 irradiance = light.irradiance * saturate(0.25 + 0.75 * dot(normal, light.direction));
    vec3 glints = light.irradiance * highlight(normal, -direction, light.direction, 0.07, 0.02);
    for (LightList list = lights_at(position); list.remaining > 0u;) {
        light = next_light(list, position);
        irradiance += 0.7 * light.irradiance;
        glints += light.irradiance * highlight(normal, -direction, light.direction, 0.07, 0.02);
    }
    vec3 diffuse = irradiance / PI + ambient_at(position, normal, pixel_size_at(position)).rgb;

    // Ripples too fine to see blur the picture, so it is bent less than the glints are.
    vec3 bounce = reflect(direction, normalize(mix(normalize(vec3(lie.x * lie.z, 1.0, lie.y * lie.z)), normal, 0.4)));
    bounce = normalize(vec3(bounce.x, max(bounce.y, 0.06), bounce.z));
    vec4 bank = mirrored_bank(position, bounce);
    vec3 reflection = mix(sky_backdrop(bounce).rgb, bank.rgb, bank.a);
    float mirrored = fresnel(facing, 0.06);

    // Falling water hangs in ropes, frays at its sides, and lets the rock show between.
    float falling = smoothstep(0.4, 1.2, lie.z);
    vec4 ropes = noise(vec2(flow.y * 1.7 + 0.6, 0.5 * flow.z - river.phases.z));
    float shore = abs(flow.x) + 0.07 * swirls.w + falling * (0.12 - 0.55 * ropes.w);
    // Where the ground is known finely enough, the water ends where its bed rises out of it.
    Page bed = page_at(position, page_level(pixel_size_at(position)), PAGE_IS_LOADED);
    float is_sounded = fade_out(0.0, 1.0, page_level(pixel_size_at(position))) * float(bed.level == 0.0) * fade_out(0.1, 0.4, lie.z);
    float sounding = mix(1.0, (position.y - ground_height(bed)) / position_and_depth.w, is_sounded);
    float murk = 1.0 - exp(-1.7 * saturate(min(1.0 - square(1.08 * shore), 1.2 * sounding)) / max(facing, 0.5));
    murk *= 1.0 - 0.6 * falling;
    vec4 water = mix(vec4(BODY * diffuse, 1.0) * murk, vec4(reflection, 1.0), mirrored);
    water.rgb += 0.4 * glints;
    float churn = mix(0.75 * swirls.x, 1.5 * ropes.x, falling) + 0.75 * ripples.w;
    float froth = 0.82 * whiteness + 0.1 * square(square(shore)) + churn * (0.65 + 0.45 * whiteness);
    water = mix(water, vec4(vec3(0.6, 0.67, 0.7) * diffuse, 1.0), 0.96 * smoothstep(0.36, 1.25, froth));

    water *= mix(1.0, smoothstep(-0.9, -0.1, strand_at(flow.x + 0.06 * swirls.w) + 1.1 * ropes.x), 0.92 * falling);
    water *= fade_out(0.82, 0.97, shore) * smoothstep(0.0, 0.08, sounding) * lie.w;

    Veil veil = veil_over(position);
    out_color = vec4(min(water.rgb * veil.transmittance + veil.light * water.a, HALF_MAX), water.a);
}
