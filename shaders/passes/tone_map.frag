#version 450
// From linear light, or a G-buffer channel, to dithered sRGB at the picture's own size.
#include "lib/display.glsl"
#include "lib/frame.glsl"
#include "lib/gbuffer_read.glsl"
#include "lib/half_float.glsl"
#include "lib/tone.glsl"

layout(constant_id = 0) const uint CHANNEL = CHANNEL_COLOR;
layout(constant_id = 1) const int SUPERSAMPLING = 1;
layout(constant_id = 2) const bool BLOOMS = true;
layout(constant_id = 3) const bool HAS_PAPER = false;

layout(binding = OWN) uniform sampler2D lit_scene;
layout(binding = OWN + 1) uniform sampler2D bloom;

layout(location = 0) out vec4 out_color;

// Premultiplied.
vec4 tone_mapped(vec2 first_sample) {
    vec2 uv = (first_sample + 0.5 * float(SUPERSAMPLING) + view.region_origin) / view.picture_size;
    vec4 glare = vec4(0.0);
    if (BLOOMS) glare = vec4(textureLod(bloom, uv, 0.0).rgb, tone.bloom);
    float exposure = exposure_at(uv);
    // Samples are averaged after the curve, or the edges of bright things would stay jagged.
    vec4 sum = vec4(0.0);
    float shadow = 0.0;
    for (int index = 0; index < SUPERSAMPLING * SUPERSAMPLING; ++index) {
        ivec2 at = ivec2(first_sample) + ivec2(index % SUPERSAMPLING, index / SUPERSAMPLING);
        vec4 lit = finite(texelFetch(lit_scene, at, 0));
        float is_paper = HAS_PAPER ? float(lit.a < 0.0) : 0.0;
        sum += vec4(filmic(mix(lit.rgb, glare.rgb, glare.a) * exposure), 1.0) * (1.0 - is_paper);
        shadow += is_paper * (1.0 - sqrt(saturate(-lit.a)));
    }
    vec2 pixel = (first_sample + view.region_origin) / float(SUPERSAMPLING);
    vec3 encoded = dithered_srgb(sum.rgb / max(sum.a, 1.0), pixel + 0.5);
    vec4 scene = (vec4(encoded, 1.0) * sum.a + vec4(0.0, 0.0, 0.0, shadow)) / float(SUPERSAMPLING * SUPERSAMPLING);
    return scene + tone.paper * (1.0 - scene.a);
}

vec3 channel(vec2 pixel) {
    float depth = read_depth(pixel);
    Surface surface = read_surface(pixel);
    if (depth == 0.0) return vec3(0.0);
    if (CHANNEL == CHANNEL_ALBEDO) return encode_srgb(min(surface.albedo, 1.0));
    if (CHANNEL == CHANNEL_NORMAL) return surface.normal * 0.5 + 0.5;
    if (CHANNEL == CHANNEL_ROUGHNESS) return vec3(surface.roughness);
    if (CHANNEL == CHANNEL_OCCLUSION) {
        vec2 shares = texelFetch(lit_scene, ivec2(pixel), 0).rg;
        return vec3(0.5 * (shares.x + shares.y), shares.yy);
    }
    vec2 range = log(tone.depth_range);
    return vec3(saturate((range.y - log(view.near / depth)) / (range.y - range.x)));
}

void main() {
    vec2 first_sample = floor(gl_FragCoord.xy) * float(SUPERSAMPLING);
    out_color = CHANNEL == CHANNEL_COLOR ? tone_mapped(first_sample) : vec4(channel(first_sample), 1.0);
}
