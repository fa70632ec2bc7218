// A layer of cumulus: a map of their thickness, drawn as a stack of slices.
#ifndef CLOUDS_GLSL
#define CLOUDS_GLSL
#include "lib/frame.glsl"
#include "lib/sky_data.glsl"

// Red is thickness, green and blue its gradient, and alpha finer billows.
layout(binding = 20) uniform sampler2D cloud_texture;
const float CLOUD_TEXELS = 512.0;

vec4 cloud_map(vec2 at, float lod) { return textureLod(cloud_texture, at, lod) * 2.0 - 1.0; }

// The thickness from which there is cloud. It wanders, which leaves clear and crowded parts.
float cloud_threshold(vec2 at) {
    return mix(0.56, -0.75, sky.cloud_cover) + 0.3 * cloud_map(at.yx * 0.25, 3.0).r;
}

// The share of direct light that passes the clouds.
float under_clouds(vec3 position) {
    vec3 to_sun = frame.sun_direction;
    vec2 aside = to_sun.xz * (sky.cloud_altitude - position.y) / max(to_sun.y, 0.1);
    vec2 at = sky.cloud_origin + (position.xz + aside) / sky.cloud_period;
    return 1.0 - sky.cloud_shadow * smoothstep(0.0, 0.22, cloud_map(at, 1.0).r - cloud_threshold(at));
}

// RGB is the clouds' radiance and alpha the share of the sky behind that shows. `eye` is in metres
// from the main eye; `jitter`, from 0 to 1, hides the slices.
vec4 clouds_along(vec3 eye, vec3 direction, float pixel_angle, float jitter) {
    const int SLICES = 12;
    // The layer curves with the Earth, so it meets the horizon at a finite distance.
    const float CURVE = 0.004;
    float rise = max(direction.y, 0.0);
    float slant = 2.0 / (rise + sqrt(rise * rise + CURVE));
    float span = max(sky.cloud_base - eye.y, 0.0) * slant;
    vec2 start = sky.cloud_origin + (eye.xz + direction.xz * span) / sky.cloud_period;
    vec2 through = direction.xz * min(slant, 1.6 + 0.3 * slant) * sky.cloud_depth / sky.cloud_period;
    float lod = log2(max(span * pixel_angle * sqrt(slant) * CLOUD_TEXELS / sky.cloud_period, 1.0));
    // Detail finer than the gap between slices would show them as steps.
    float stride_lod = log2(max(length(through) * CLOUD_TEXELS * 0.6 / float(SLICES), 1.0));
    float threshold = cloud_threshold(start);
    threshold -= 0.06 * cloud_map(start * 3.0, lod + 1.5).a;

    float toward_sun = dot(direction, frame.sun_direction);
    float lining = 0.05 / (1.04 - toward_sun);
    float lit = 0.0, open = 0.0, clear = 1.0;
    for (int slice = 0; slice < SLICES; ++slice) {
        float height = (float(slice) + 0.35 * jitter) / float(SLICES);
        vec4 map = cloud_map(start + through * height, max(lod, stride_lod));
        float inside = map.r - threshold + (0.04 + 0.2 * height) * map.a - 0.5 * square(height - 0.12);
        float stopped = clear * smoothstep(0.0, 0.17, inside) * 0.7;
        // Light comes in from the top and from the side that faces the sun.
        float facing = -2.2 * dot(map.gb, frame.sun_direction.xz) + 0.35 * map.a;
        float exposed = saturate(0.3 + 0.85 * height + facing - 1.5 * inside - 0.25 * toward_sun);
        lit += stopped * (0.07 + 0.93 * exposed * exposed + lining * saturate(1.0 - 7.0 * inside));
        open += stopped * (0.85 + 0.3 * height - 0.7 * inside);
        clear -= stopped;
    }
    vec3 ambient = vec3(frame.ambient[0].w, frame.ambient[1].w, frame.ambient[2].w) * 0.6
                 + 0.42 * frame.haze_color;
    float unhazed = exp(-0.055 * slant) * smoothstep(0.0, 0.03, direction.y);
    return mix(vec4(0.0, 0.0, 0.0, 1.0), vec4(sky.cloud_light * (0.27 * lit) + ambient * open, clear), unhazed);
}

#endif
