// The colour of an instance at a fragment, which is discarded where it is cut out.
#define BETWEEN in
#include "lib/instance_part.glsl"

// An impostor's pixel takes one of the two nearest views, so that turning round it shows no jump.
vec2 part_uv() {
    // A map of shadows has no noise, which would change whenever the map is moved.
    float luck = IS_SHADOW ? 0.5 : fract(5.0 * pixel_noise(gl_FragCoord.xy));
    float column = mod(floor(kept.z + 0.38 + 0.24 * luck), IMPOSTOR_BEARINGS);
    return IS_IMPOSTOR ? vec2((column + uv_and_light.x) / IMPOSTOR_BEARINGS, uv_and_light.y) : uv_and_light.xy;
}

vec4 part_texel(vec2 uv) { return IS_IMPOSTOR ? textureLod(part_albedo, uv, bearing.z) : texture(part_albedo, uv); }

vec3 part_color(vec2 uv) {
    vec4 own = color * part_texel(uv);
    float luck = pixel_noise(gl_FragCoord.xy);
    if (own.a < part.cutoff || luck < kept.x || luck >= kept.y) discard;
    return own.rgb;
}
