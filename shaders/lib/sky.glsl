// The skybox, and what is too fine for it to hold: stars and the disc of the moon or sun.
#ifndef SKY_GLSL
#define SKY_GLSL
#include "lib/atmosphere.glsl"
#include "lib/noise.glsl"
#include "lib/random.glsl"
#include "lib/sky_data.glsl"
#include "weather/data.glsl"

// RGB is radiance; alpha is how thickly faint stars crowd.
SHARED_IMAGE(samplerCube, skybox);
// An atmosphere's radiance by bearing from the sun and by elevation.
SHARED_IMAGE(sampler2D, sky_view);

// At most one star in each cell of a grid on the cube. A star is a Gaussian about a pixel wide
// that keeps its energy, so it is sharp at any resolution and does not flicker as the view turns.
vec3 star_layer(vec2 on_face, uint face, float cells, float chance, float flux, float sigma) {
    vec2 at = on_face * cells;
    vec4 star = random4(scramble(ivec2(floor(at)), sky.seed + face + uint(cells) * 8u));
    vec2 offset = (fract(at) - 0.2 - 0.6 * star.xy) / cells;
    // The cube stretches away from a face's centre; undo that for round stars, evenly spread.
    float stretch = 1.0 + dot(on_face, on_face);
    float angle_squared = (dot(offset, offset) - square(dot(offset, on_face)) / stretch) / stretch;
    float rank = star.z * stretch * sqrt(stretch) / max(chance, 1e-4);
    float brightness = rank < 1.0 ? flux / (0.03 + rank) : 0.0;
    vec2 to_edge = 0.5 - abs(fract(at) - 0.5);
    brightness *= saturate(min(to_edge.x, to_edge.y) * 8.0);
    float flicker = sin(2.0 * PI * (cycle(0.5 + 1.5 * star.x) + 9.0 * star.y));
    vec3 tint = mix(vec3(0.62, 0.78, 1.25), vec3(1.3, 0.88, 0.55), star.w * star.w);
    float spread = 2.0 * sigma * sigma;
    return tint * (brightness * (1.0 + sky.twinkle * flicker) * exp(-angle_squared / spread) / (PI * spread));
}

vec3 starlight(vec3 direction, float crowding, float pixel_angle) {
    vec3 size = abs(direction);
    uint axis = size.x > max(size.y, size.z) ? 0u : size.y > size.z ? 1u : 2u;
    vec3 turned = axis == 0u ? direction.yzx : axis == 1u ? direction.zxy : direction;
    vec2 on_face = turned.xy / abs(turned.z);
    uint face = 2u * axis + uint(turned.z < 0.0);
    float sigma = max(0.48 * pixel_angle, 1.2e-4);
    return sky.stars * (star_layer(on_face, face, 20.0, 0.8, 2.0e-7, sigma)
                      + star_layer(on_face, face, 130.0, 0.16 + 1.3 * crowding, 2.2e-8, sigma));
}

// The moon's seas and phase, as a share of its full radiance.
float moon_face(vec3 direction) {
    vec3 right = normalize(cross(frame.sun_direction, vec3(1e-4, 1.0, 0.0)));
    vec2 at = vec2(dot(direction, right), dot(direction, cross(right, frame.sun_direction)));
    at /= max(sky.disc_radius, 1e-9);
    vec3 normal = vec3(at, sqrt(saturate(1.0 - dot(at, at))));
    vec3 to_sun = vec3(sin(sky.moon_phase) * vec2(0.87, -0.5), cos(sky.moon_phase));
    float land = textureLod(noise_texture, at * 0.13 + 0.57, 0.0).r;
    return 0.004 + (0.22 + 0.78 * smoothstep(0.38, 0.62, land)) * smoothstep(0.0, 0.35, dot(normal, to_sun));
}

// The disc of the sun or moon, and its corona, over `behind`.
vec3 with_disc(vec3 behind, float face, vec3 direction, float pixel_angle) {
    float from_centre = distance(direction, frame.sun_direction);
    float cover = saturate((sky.disc_radius - from_centre) / pixel_angle + 0.5) * sign(sky.disc_radius);
    float corona = 0.06 * square(sky.disc_radius) / (square(sky.disc_radius) + square(from_centre) + 1e-20);
    return mix(behind, sky.disc_radiance * face, cover) + sky.disc_radiance * corona;
}

// The sky without its stars, disc and single clouds. Alpha is the skybox's.
vec4 sky_backdrop(vec3 direction) {
    vec4 sum = vec4(0.0);
    if ((SKY_PARTS & SKY_BOX) != 0u) {
        vec2 turned = mat2(sky.box_turn.x, -sky.box_turn.y, sky.box_turn.yx) * direction.xz;
        sum = textureLod(skybox, vec3(turned.x, direction.y, turned.y), 0.0);
        sum.rgb *= sky.box_gain;
    }
    if ((SKY_PARTS & SKY_AIR) != 0u) {
        float cosine = dot(direction.xz, frame.sun_heading) / max(length(direction.xz), 1e-6);
        vec2 size = vec2(textureSize(sky_view, 0));
        vec2 at = sqrt(max(vec2(0.5 - 0.5 * cosine, direction.y), 0.0));
        sum.rgb += textureLod(sky_view, (at * (size - 1.0) + 0.5) / size, 0.0).rgb;
        // Far ground and sea end in the haze's colour, so the horizon must have it too.
        sum.rgb = mix(sum.rgb, haze_towards(direction), exp2(-70.0 * max(direction.y, 0.0)));
    }
    if ((SKY_PARTS & SKY_GREY) != 0u) {
        sum.rgb = mix(sum.rgb, mix(weather.overcast * underside(), frame.haze_color, exp2(-8.0 * max(direction.y, 0.0))), weather.greyness);
    }
    return vec4(sum.rgb * forward_glow(direction), sum.a);
}

vec3 sky_radiance(vec3 direction, float pixel_angle) {
    vec4 backdrop = sky_backdrop(direction);
    if ((SKY_PARTS & SKY_BELOW) != 0u) return backdrop.rgb;
    vec3 beyond = vec3(0.0);
    if ((SKY_PARTS & SKY_STARS) != 0u) {
        beyond = with_disc(starlight(direction, backdrop.a, pixel_angle), moon_face(direction), direction, pixel_angle);
        beyond *= smoothstep(-0.01, 0.08, direction.y);
    } else if ((SKY_PARTS & SKY_AIR) != 0u) {
        beyond = with_disc(beyond, 1.0, direction, pixel_angle) * smoothstep(-0.01, 0.01, direction.y);
    }
    if ((SKY_PARTS & SKY_GREY) != 0u) beyond *= 1.0 - weather.greyness;
    return backdrop.rgb + beyond;
}

#endif
