#version 450
// Fills the pixels that no surface covers.
#include "lib/ground_plan.glsl"
#include "lib/sky.glsl"

layout(location = 0) out vec4 out_color;

// The skybox already holds the haze; this much air only adds the mist along the horizon.
const float NEAR_AIR = 300.0;

// The share of a blurred spot that the ground covers. Both are in metres, from the terrain's centre.
float covered(vec2 at, float blur) {
    vec2 size = frame.cells * frame.cell_size, outside = abs(at) - 0.5 * size;
    float share = fade_out(-blur, blur, outside.x) * fade_out(-blur, blur, outside.y);
    if ((SKY_PARTS & SKY_PLAN) != 0u) share *= smoothstep(0.0, 1.0, plan_at(at / size + 0.5, 1.2 * blur / size.x).g);
    return share;
}

// The share of light that the plinth leaves to the floor: dim round its foot, and in a shadow that
// blurs as it lengthens.
float on_floor(vec3 direction) {
    float ahead = (frame.floor_height - view.eye.y) / min(direction.y, -1e-4);
    vec2 half_size = 0.5 * frame.cells * frame.cell_size;
    vec2 at = grid_sample_at(view.eye + direction * ahead) * frame.cell_size - half_size;
    vec2 reach = frame.sun_direction.xz * frame.block_height / max(frame.sun_direction.y, 0.2);
    float shadow = 0.0;
    // An outline of its own has notches, in which few steps would show as bands.
    int steps = 4;
    if ((SKY_PARTS & SKY_PLAN) != 0u) steps = 10;
    for (int index = 1; index <= steps; ++index) {
        float along = float(index) / float(steps);
        shadow += covered(at + reach * along, frame.block_height * (0.15 + 0.88 * along) + 1e-6) / float(steps);
    }
    float foot = exp(-2.0 * length(max(abs(at) - half_size, 0.0)) / max(frame.block_height, 1e-6));
    if ((SKY_PARTS & SKY_PLAN) != 0u) foot = min(foot, 2.0 * covered(at, frame.block_height + 1e-6));
    float share = (1.0 - 0.6 * shadow * (1.0 - weather.greyness)) * (1.0 - 0.5 * foot);
    return mix(1.0, share, float(frame.block_height > 0.0 && ahead > 0.0 && direction.y < 0.0));
}

void main() {
    vec3 direction = normalize(view_ray(gl_FragCoord.xy));
    vec3 radiance = sky_radiance(direction, view.pixel_angle * view.samples_per_pixel);
    if ((SKY_PARTS & (SKY_AIR | SKY_BELOW)) == (SKY_AIR | SKY_BELOW)) {
        // Below the horizon lies a plain, pale floor.
        vec3 overhead = vec3(frame.ambient[0].y + frame.ambient[0].w, frame.ambient[1].y + frame.ambient[1].w,
                             frame.ambient[2].y + frame.ambient[2].w);
        vec3 light = overhead + frame.sun_light * max(frame.sun_direction.y, 0.0) * (1.0 - weather.greyness) / PI;
        vec3 pale = 0.8 * mix(light, vec3(dot(light, vec3(1.0 / 3.0))), 0.7) * on_floor(direction);
        radiance = mix(radiance, pale, smoothstep(0.03, 0.22, -direction.y) * float(frame.plinth_depth > 0.0));
    }
    if ((SKY_PARTS & SKY_WET) != 0u) {
        float to_surface = max((frame.water_height - view.eye.y) / direction.y, 0.0);
        float span = NEAR_AIR + (view.eye.y < frame.water_height ? to_surface : 0.0);
        radiance = seen_through(veil_along(direction, min(span, 1e7)), radiance);
    }
    out_color = min(vec4(radiance, HALF_MAX), HALF_MAX);
    // Where paper will take the sky's place, alpha is minus the share of it that is not in shadow.
    if ((SKY_PARTS & SKY_ON_PAPER) != 0u) out_color.a = -on_floor(direction);
}
