#version 450
// The water's surface: what it reflects, what shows through it, its glints and its foam.
#include "lib/depth_read.glsl"
#include "lib/ground_plan.glsl"
#include "lib/half_float.glsl"
#include "lib/lights.glsl"
#include "lib/mouths.glsl"
#include "lib/ripples.glsl"
#include "lib/sky.glsl"
#include "lib/sun_at.glsl"
#include "lib/swell.glsl"
#include "weather/shade.glsl"

layout(constant_id = 1) const uint MODE = WATER_MIRROR;
layout(constant_id = 2) const bool IS_SEA = false;
layout(constant_id = 3) const bool IS_TEXTURED = false;
// Then the ground plan is the lake's own, and its bed was lit as dry ground.
layout(constant_id = 4) const bool IS_LAKE = false;
layout(constant_id = 5) const bool HAS_SWELL = false;

// The lit scene without the water. In both, alpha is the distance from their own eye.
layout(binding = OWN + 2) uniform sampler2D lit_scene;
layout(binding = OWN + 3) uniform sampler2D mirror;
layout(binding = OWN + 4) uniform sampler2D water_texture;
// The weather over the sky, as a paraboloid, where there is no mirror.
layout(binding = OWN + 7) uniform sampler2D weather_dome;

layout(location = 0) out vec4 out_color;

const float REFRACTIVE_INDEX = 1.333;
// The moon and the spheres are drawn far dimmer than they shine, and so are their glints.
const float GLINT_SHARE = 0.06;

// Approaches ±reach without passing it, so a tile never reads beyond its margin.
vec2 within_reach(vec2 shift, vec2 reach) { return shift * reach * inversesqrt(shift * shift + reach * reach + 1e-9); }

vec2 within_picture(vec2 pixel) {
    return clamp(pixel + view.region_origin, vec2(0.5), view.picture_size - 0.5);
}

// Pixels by which a small change of a ray's direction moves it in the picture.
vec2 shift_of(vec3 turn, vec3 direction) {
    float ahead = dot(direction, view.forward);
    vec3 across = (turn - direction * dot(turn, view.forward) / ahead) / ahead;
    return vec2(dot(across, view.ray_per_x), dot(across, view.ray_per_y)) / square(view.pixel_angle);
}

vec4 mirror_at(vec2 shift) {
    vec2 pixel = within_picture(gl_FragCoord.xy + within_reach(shift, water.reflection_reach));
    return finite(textureLod(mirror, pixel * water.mirror_scale + water.mirror_offset, 0.0));
}

vec3 mirrored(vec3 direction, vec3 bounce, float span, float spread) {
    // Ripples barely move the image of what is close to the water, such as the shore.
    float leverage = clamp(1.0 - span / mirror_at(vec2(0.0)).a, 0.0, 0.3);
    vec2 shift = shift_of(bounce * vec3(1.0, -1.0, 1.0) - direction, direction) * leverage;
    // Ripples too fine to see draw each light out into a vertical streak.
    vec2 streak = shift_of(vec3(0.0, 2.0 * spread, 0.0), direction) * leverage;
    float jitter = pixel_noise(gl_FragCoord.xy) - 0.5;
    vec3 sum = vec3(0.0);
    for (int tap = -1; tap <= 1; ++tap) sum += mirror_at(shift + streak * (float(tap) + jitter)).rgb;
    return sum / 3.0;
}

// Metres from the surface to what a pixel shows beyond it; negative if that is on the eye's side.
float depth_beyond(vec2 pixel) {
    float height = view.eye.y + view_offset(pixel, read_depth(pixel)).y - frame.water_height;
    return MODE == WATER_FROM_BELOW ? height : -height;
}

// RGB is what lies beyond the surface, bent by the ripples, and alpha how far beyond.
vec4 refraction(vec3 direction, vec2 slope, float span, float depth) {
    float leverage = min(depth / span, 0.5);
    vec2 shift = shift_of(vec3(slope.x, 0.0, slope.y), direction) * leverage;
    vec2 pixel = within_picture(gl_FragCoord.xy + within_reach(shift, vec2(water.refraction_reach)));
    pixel = floor(pixel - view.region_origin) + 0.5;
    float bent_depth = depth_beyond(pixel);
    // Unfiltered, and undone if it lands on something in front, so that nothing leaks in.
    bool is_beyond = bent_depth > 0.0;
    vec3 radiance = finite(texelFetch(lit_scene, ivec2(is_beyond ? pixel : gl_FragCoord.xy), 0)).rgb;
    return vec4(radiance, is_beyond ? bent_depth : depth);
}

// The sky fills a cone overhead. Outside it true water mirrors only the deep, which at night is a
// blank; here a rippling share of the shore shows too.
vec3 from_below(vec3 direction, vec3 normal, vec3 above, float span) {
    float sine_squared = square(REFRACTIVE_INDEX) * (1.0 - square(dot(direction, normal)));
    float window = 1.0 - fresnel(sqrt(saturate(1.0 - sine_squared)), 0.02);
    float shimmer = saturate(0.4 + 9.0 * dot(normal.xz, direction.xz));
    return seen_through(through_water(span * DIVING_CLARITY), mix(frame.water_color, above, max(window, shimmer)));
}

// The mirror image of a light, spread by Gaussian slopes (Cox and Munk, 1954).
float glint(vec3 normal, vec3 to_eye, vec3 to_light, float variance) {
    vec3 between = to_eye + to_light;
    float length_squared = max(dot(between, between), 1e-6);
    float tangent_squared = length_squared / max(square(dot(normal, between)), 1e-9) - 1.0;
    float facets = exp(-max(tangent_squared, 0.0) / variance) / (PI * variance);
    return facets * fresnel(0.5 * sqrt(length_squared), 0.02) / (4.0 * max(to_eye.y, 0.1)) * step(0.0, to_light.y);
}

// Glints and foam, from the sun or moon and from every light in reach.
vec3 with_lights(vec3 radiance, vec3 position, vec3 to_eye, vec3 normal, Ripples ripples, float sun) {
    float variance = 2.0 * ripples.unresolved + 2e-4;
    Incident light = sunlight(sun);
    vec3 glints = light.irradiance * glint(normal, to_eye, light.direction, variance);
    vec3 irradiance = light.irradiance;
    for (LightList list = lights_at(position); list.remaining > 0u;) {
        light = next_light(list, position);
        glints += light.irradiance * glint(normal, to_eye, light.direction, variance);
        irradiance += light.irradiance;
    }
    vec3 foam = 0.8 * (irradiance * (0.6 / PI) + ambient_radiance(normal));
    return mix(radiance + GLINT_SHARE * water.glints * glints, foam, 0.9 * ripples.foam);
}

void main() {
    vec3 ray = view_ray(gl_FragCoord.xy);
    float ahead = clamp((frame.water_height - view.eye.y) / ray.y, 0.0, 1e8);
    // Curved water lies under the plane that was drawn, so a ray meets it later, or not at all.
    float meeting = 1.0 - 4.0 * drop_at(ray * ahead) / max(view.eye.y - frame.water_height, 1e-3) * float(MODE != WATER_FROM_BELOW);
    ahead *= 2.0 / (1.0 + sqrt(max(meeting, 0.0)));
    Swell swell = FLAT_WATER;
    if (HAS_SWELL) {
        float to_level = meeting < 0.0 || ray.y >= 0.0 ? NO_HIT : ahead;
        ahead = meet_swell(ray, to_level, view.near / max(read_depth(gl_FragCoord.xy), 1e-12), swell);
        if (ahead >= NO_HIT) discard;
    } else if (meeting < 0.0 || (meeting < 1.0 && depth_beyond(gl_FragCoord.xy) < 0.0)) {
        discard;
    }
    vec3 position = view.eye + ray * ahead;
    position.y += drop_at(position);
    if (HAS_SWELL && any(lessThan(vec4(position.xz - water.bounds.xy, water.bounds.zw - position.xz), vec4(0.0)))) discard;
    if ((SKY_PARTS & SKY_PLAN) != 0u && !may_be_flooded(position)) discard;
    if (IS_LAKE) {
        if (plan_at((position.xz - water.bounds.xy) / (water.bounds.zw - water.bounds.xy), 0.0).r < 0.9) discard;
    }
    vec3 direction = normalize(ray);
    float span = length(ray) * ahead;
    // A wave's face may rise to meet a level ray.
    float descent = HAS_SWELL ? min(ray.y, 0.0) - 0.03 * swell.share : ray.y;
    vec2 per_x = (view.ray_per_x.xz - ray.xz * view.ray_per_x.y / descent) * ahead;
    vec2 per_y = (view.ray_per_y.xz - ray.xz * view.ray_per_y.y / descent) * ahead;

    // X is the strength of the breeze and W the thickness of the mist.
    vec2 in_gusts = (position.xz + water.drift) / (512.0 * water.scale);
    float blur = log2(length(per_y) / (2.0 * water.scale));
    vec4 gusts = textureLod(noise_texture, in_gusts, 1.5 + max(blur, 0.0)) * 2.0 - 1.0;
    float gust = 0.45 + smoothstep(-0.3, 0.6, gusts.x);
    Ripples ripples = wind_ripples(position.xz, per_x, per_y, gust, IS_SEA ? 12.0 * gusts.xw : vec2(0.0));
    // Ice spreads from the shallows, and running water keeps its own way open.
    vec2 river = river_at(position.xz);
    float depth = max(depth_beyond(gl_FragCoord.xy) + swell.height, 0.0);
    float frozen = smoothstep(0.0, 0.03, 1.4 * water.ice - 0.15 - saturate(depth / 12.0) + 0.15 * gusts.w - 2.0 * river.y);
    if (HAS_SWELL) add_swell(ripples, swell, in_gusts, blur, gusts.x);
    if ((SKY_PARTS & SKY_SHOWERS) != 0u) add_raindrops(ripples, position.xz, length(per_y), weather.rain);
    ripples.slope *= 1.0 - 0.97 * frozen;
    ripples.unresolved *= 1.0 - 0.9 * frozen;
    add_splashes(ripples, position.xz, length(per_y));
    vec3 normal = normalize(vec3(-ripples.slope.x, 1.0, -ripples.slope.y));

    vec4 beyond = refraction(direction, ripples.slope, span, depth - swell.height);
    beyond.a = max(beyond.a + swell.height, 0.0);
    // Where a crest stands against the sky there is only water behind it.
    if (HAS_SWELL && read_depth(gl_FragCoord.xy) == 0.0) beyond.a = depth = 1e4;
    if (MODE == WATER_FROM_BELOW) {
        out_color = vec4(from_below(direction, normal, beyond.rgb, span), min(span, HALF_MAX));
        return;
    }
    if (IS_LAKE) {
        Veil haze = dry_air(view.eye, direction, span);
        beyond.rgb = max(beyond.rgb - haze.light, 0.0) / max(haze.transmittance, 1e-3) * exp(-frame.water_absorption * beyond.a);
    }
    float facing = -dot(direction, normal);
    float refracted_cosine = sqrt(1.0 - (1.0 - square(direction.y)) / square(REFRACTIVE_INDEX));
    float sounding = beyond.a / max(1.0 - beyond.a * water.per_bottomless, 1e-4);
    vec3 bed = seen_through(through_water(sounding / refracted_cosine), beyond.rgb);
    float sun = sun_at(position, pixel_size_at(position)) * under_weather(position);

    vec3 bounce = reflect(direction, normal);
    bounce.y = abs(bounce.y);
    vec3 reflection;
    if (MODE == WATER_MIRROR) reflection = mirrored(direction, bounce, span, sqrt(ripples.unresolved));
    if (MODE == WATER_SKY) {
        vec4 before = textureLod(weather_dome, 0.5 + 0.5 * bounce.xz / (1.0 + bounce.y), 0.0);
        reflection = max(sky_radiance(bounce, view.pixel_angle * view.samples_per_pixel) * before.a + before.rgb, 0.0);
    }

    if (IS_SEA) {
        // Of steep waves one sees mostly the near sides, which mirror less, and a higher sky.
        float lean = water.roughness * (0.06 + 1.2 * sqrt(ripples.unresolved)) * square(1.0 + direction.y);
        facing = max(facing, 0.0) + lean;
        vec3 high_sky = sky_backdrop(normalize(bounce + vec3(0.0, 2.0 * lean, 0.0))).rgb;
        reflection = mix(reflection, high_sky, 0.55 * water.roughness);
        // Light shines through the thin top of a wave.
        bed *= 1.0 + vec3(0.6, 1.5, 0.7) * square(saturate(swell.crest));
        // Light comes back out of the faces that the sun strikes.
        bed *= 1.0 + water.roughness * (sun * (0.35 - 1.6 * dot(ripples.slope, frame.sun_direction.xz)) - 0.35);
        ripples.foam = max(ripples.foam, surf(in_gusts, sounding, blur) * (1.0 - river.y));
    }
    vec3 radiance = mix(bed, reflection, fresnel(facing, water.reflectance));
    vec3 daylight = ambient_in_fog(ambient_radiance(vec3(0.0, 1.0, 0.0)), 1.0, position) + frame.sun_light * (sun * max(frame.sun_direction.y, 0.0) / PI);
    if (IS_TEXTURED) {
        float size = water.texture_size;
        vec3 albedo = textureGrad(water_texture, water.texture_origin + position.xz / size, per_x / size, per_y / size).rgb;
        radiance = mix(radiance, albedo * daylight, water.texture_opacity);
    }
    // Where the wind has swept the snow off, the ice is dark and mirrors the sky.
    float drifts = smoothstep(-0.3, 0.15, gusts.x + 0.5 * gusts.y + 0.3 * gusts.w);
    radiance = mix(radiance, mix(vec3(0.3, 0.42, 0.5), vec3(0.76, 0.79, 0.84), drifts) * daylight, frozen * mix(0.5, 0.97, drifts));
    ripples.foam *= 1.0 - frozen;
    radiance = with_lights(radiance, position, -direction, normal, ripples, sun);
    radiance = mix(beyond.rgb, radiance, smoothstep(0.0, max(water.shore, 1e-6), depth) * (1.0 - river.x));
    float mistiness = max(1.0 + 2.0 * gusts.w * saturate(0.5 * depth), 0.1);
    radiance = seen_through(air(view.eye, direction, span, mistiness), radiance);
    out_color = min(vec4(radiance, span), HALF_MAX);
}
