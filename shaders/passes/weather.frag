#version 450
// One ray of the weather's grid. It is marched to the nearest and to the furthest surface of the pixels round it,
// so that each of those can take its own share and no halo shows at an outline.
#include "weather/all.glsl"
#include "weather/grid.glsl"

layout(binding = OWN + 3) uniform sampler2D cell_ends;

layout(location = 0) out vec4 out_near;
layout(location = 1) out vec4 out_far;
layout(location = 2) out vec4 out_ends;

void main() {
    vec2 between_cells = (gl_FragCoord.xy + 0.5) / vec2(textureSize(cell_ends, 0));
    vec4 nears = textureGather(cell_ends, between_cells, 0), fars = textureGather(cell_ends, between_cells, 1);
    vec2 ends = vec2(min(min(nears.x, nears.y), min(nears.z, nears.w)), max(max(fars.x, fars.y), max(fars.z, fars.w)));
    vec3 direction = normalize(view_ray(weather_grid.first_pixel + floor(gl_FragCoord.xy) * weather_grid.stride));

    // An eye below the surface, real or mirrored, sees air only beyond it.
    float to_air = max(frame.water_height - view.eye.y, 0.0) / max(direction.y, 1e-6);
    to_air = min(to_air, ENDLESS) * (view.is_mirror + view.is_under_water);
    Gathered sum = through_weather(Ray(view.eye + direction * to_air, direction, max(1e3 * ends - to_air, 0.0)));
    out_near = clamp(sum.near, -HALF_MAX, HALF_MAX);
    out_far = clamp(sum.far, -HALF_MAX, HALF_MAX);
    out_ends = vec4(ends, 0.0, 0.0);
}
