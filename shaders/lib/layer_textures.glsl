// The layers' settings, and the close-up look of one of them.
#ifndef LAYER_TEXTURES_GLSL
#define LAYER_TEXTURES_GLSL
#include "lib/facing.glsl"

SHARED_BLOCK(uniform, Layers) {
    vec4 means[MAX_LAYERS];   // albedo and specular
    vec4 gains[MAX_LAYERS];   // from the texture's albedo and specular to the layer's
    vec4 shapes[MAX_LAYERS];  // repeats per grain, bumps, parallax, and which texture
    vec4 habits[MAX_LAYERS];  // which blend of two noises favours it, crags, and 1 if it shuffles
    vec2 textured_until;      // metres across a pixel at which textures start and end fading
    vec2 blended_until;       // the same for all that the composite map lacks
    float breakup;
    float height_blend;
    float tint_multiply;
    float tint_match;
    vec4 close_ups[MAX_LAYERS];    // repeats per metre, metres across a pixel until which it shows, 0, and which texture
    vec4 close_gains[MAX_LAYERS];
    vec4 band_altitudes[MAX_BANDS];  // from, to and fade in metres, and which layer
    vec4 band_slopes[MAX_BANDS];     // the same in degrees
    vec2 bed_fall;                   // metres by which strata descend, for each metre in X and Z
    float slices_a_metre;
    float unexaggerate;              // from drawn heights to true ones
    uvec4 bed_colors[BED_SLICES / 4];  // with the hardness in alpha
    vec4 glows[MAX_LAYERS];          // radiance, and 1 if it is a glacier
} layers;

SHARED_IMAGE(sampler2DArray, layer_albedos);
SHARED_IMAGE(sampler2DArray, layer_normals);

struct Texel {
    vec4 albedo_specular;
    vec2 tilt;  // along the facing's axes
    float height;
};

// `region` is a slow noise. Each of its whole values shifts the texture differently, and where two
// meet the higher texel wins, so the border follows the texture's own shapes.
// A layer's close-up takes over where `pixel_size` is small, at no cost but the choice.
Texel layer_texel(int index, Facing facing, Facing close, float pixel_size, vec2 toward_eye, float region) {
    vec4 shape = layers.shapes[index], close_up = layers.close_ups[index];
    bool is_close = pixel_size < close_up.y;
    shape.xw = is_close ? close_up.xw : shape.xw;
    facing.at = is_close ? close.at : facing.at;
    facing.per_pixel = is_close ? close.per_pixel : facing.per_pixel;
    // Images stand upright on cliffs, and have north at the top on level ground.
    vec2 upright = vec2(1.0, 1.0 - 2.0 * facing.axes[1].y);
    vec2 at = facing.at * upright * shape.x;
    vec2 per_x = facing.per_pixel[0] * upright * shape.x, per_y = facing.per_pixel[1] * upright * shape.x;

    vec2 shift = vec2(0.3819, 0.6823) * layers.habits[index].w;
    vec2 one = at + shift * floor(region), other = one + shift;
    // Parallax folds a texture over itself where heights change faster than it shifts, so they are blurred.
    float blur = max(1.0, 1.5 * shape.z / max(max(length(per_x), length(per_y)), 1e-9));
    float one_height = textureGrad(layer_normals, vec3(one, shape.w), per_x * blur, per_y * blur).b;
    float other_height = textureGrad(layer_normals, vec3(other, shape.w), per_x * blur, per_y * blur).b;
    bool is_other = other_height - one_height > 1.0 - 2.0 * fract(region);
    float first_height = is_other ? other_height : one_height;
    vec3 place = vec3((is_other ? other : one) + toward_eye * upright * shape.z * (first_height - 0.5), shape.w);

    vec3 relief = textureGrad(layer_normals, place, per_x, per_y).rgb;
    vec2 tilt = (relief.xy * 2.0 - 256.0 / 255.0) * vec2(1.0, -upright.y);
    tilt *= shape.y * inversesqrt(max(1.0 - dot(tilt, tilt), 0.1));
    vec4 gain = is_close ? layers.close_gains[index] : layers.gains[index];
    return Texel(textureGrad(layer_albedos, place, per_x, per_y) * gain, tilt, relief.b);
}

#endif
