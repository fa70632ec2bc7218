// `Surface layered(TerrainPoint)`: the scene's layers, mixed by their weight maps.
//
// A chunk is drawn with one of three tiers. What a tier adds has faded to nothing at the distance
// where the next takes over, so no change-over shows.
#ifndef LAYERS_GLSL
#define LAYERS_GLSL
#include "lib/color_map.glsl"
#include "lib/glacier.glsl"
#include "lib/layer_textures.glsl"
#include "lib/rock_face.glsl"

layout(constant_id = 2) const uint TIER = TEXTURED;
layout(constant_id = 3) const int LAYER_GROUPS = 1;
layout(constant_id = 4) const bool IS_TINTED = false;
layout(constant_id = 5) const int BANDS = 0;
layout(constant_id = 7) const bool HAS_GLOW = false;
layout(constant_id = 8) const bool HAS_ICE = false;

// Four layers a texel; further groups of four lie side by side. After them come the bands' shares by their other rules.
SHARED_IMAGE(sampler2DArray, weight_tiles);
SHARED_IMAGE(sampler2DArray, composite_tiles);

struct Mixture {
    vec4 albedo_specular;
    float crags;
    vec3 heaviest;   // the three greatest weights
    ivec2 leaders;   // the layers that have the first two
    float total;
    vec4 glow;       // radiance, and the share that is a glacier
};

vec4 weights_of(int group, TerrainPoint point) {
    vec2 share = vec2(1.0 / (float(LAYER_GROUPS) + ceil(float(BANDS) / 4.0)), 1.0);
    vec3 at = vec3((point.in_tile.x + float(group)) * share.x, point.in_tile.yz);
    return textureGrad(weight_tiles, at, tile_per_pixel[0] * share, tile_per_pixel[1] * share);
}

// `band` is from, to and fade. `blur` is the change of `value` across a pixel.
float share_in(vec4 band, float value, float blur) {
    float fade = max(max(band.z, blur), 1e-6);
    return smoothstep(0.0, 1.0, 0.5 + (value - band.x) / fade) - smoothstep(0.0, 1.0, 0.5 + (value - band.y) / fade);
}

// The true metres by which the ground rises across a pixel.
float rise_in_pixel() { return (abs(metres_per_pixel[0].y) + abs(metres_per_pixel[1].y)) * layers.unexaggerate; }

// Paints each band over the layers before it, and under those after it.
void lay_bands(inout vec4 weights[MAX_LAYERS / 4], TerrainPoint point) {
    float altitude = point.altitude * layers.unexaggerate;
    float slope = degrees(atan(length(point.normal.xz) * layers.unexaggerate, point.normal.y));
    vec4 gates;
    for (int band = 0; band < BANDS; ++band) {
        if (band % 4 == 0) gates = weights_of(LAYER_GROUPS + band / 4, point);
        float share = gates[band % 4] * share_in(layers.band_altitudes[band], altitude, rise_in_pixel())
                    * share_in(layers.band_slopes[band], slope, 0.5);
        float own = layers.band_altitudes[band].w, covered = 0.0;
        for (int group = 0; group < LAYER_GROUPS; ++group) {
            vec4 places = float(4 * group) + vec4(0.0, 1.0, 2.0, 3.0);
            vec4 taken = share * weights[group] * step(places, vec4(own));
            covered += dot(taken, vec4(1.0));
            weights[group] += covered * vec4(equal(places, vec4(own))) - taken;
        }
    }
}

// Adds four layers, of `group`. `favour` is two noises, which push their borders to and fro.
void add_group(inout Mixture sum, int group, vec4 weights, mat4 means, vec4 crags, vec2 favour, float sharpness) {
    weights *= mix(vec4(1.0), weights * weights, sharpness);
    vec4 turns = FAVOUR_TURN * (float(4 * group) + vec4(0.0, 1.0, 2.0, 3.0));
    weights *= exp2(favour.x * cos(turns) + favour.y * sin(turns));
    sum.total += dot(weights, vec4(1.0));
    sum.albedo_specular += means * weights;
    sum.crags += dot(crags, weights);
    for (int channel = 0; channel < 4; ++channel) {
        int index = 4 * group + channel;
        float weight = weights[channel];
        if (HAS_GLOW) sum.glow.rgb += weight * layers.glows[index].rgb;
        if (HAS_ICE) sum.glow.a += weight * layers.glows[index].a;
        sum.leaders.y = weight > sum.heaviest.x ? sum.leaders.x : weight > sum.heaviest.y ? index : sum.leaders.y;
        sum.leaders.x = weight > sum.heaviest.x ? index : sum.leaders.x;
        sum.heaviest = max(sum.heaviest, min(vec3(weight, sum.heaviest.xy), weight));
    }
}

#define FOUR_LAYERS(A, B, C, D) \
    mat4(layers.means[A], layers.means[B], layers.means[C], layers.means[D]), \
    vec4(layers.habits[A].z, layers.habits[B].z, layers.habits[C].z, layers.habits[D].z)

Mixture mixture_at(TerrainPoint point, vec2 favour, float sharpness) {
    Mixture sum = Mixture(vec4(0.0), 0.0, vec3(0.0), ivec2(0), 1e-20, vec4(0.0));
    vec4 weights[MAX_LAYERS / 4];
    for (int group = 0; group < LAYER_GROUPS; ++group) weights[group] = weights_of(group, point);
    lay_bands(weights, point);
    // The usual layers are spelt out, since lavapipe reads a uniform far sooner at a constant index.
    add_group(sum, 0, weights[0], FOUR_LAYERS(0, 1, 2, 3), favour, sharpness);
    if (LAYER_GROUPS != 1) add_group(sum, 1, weights[1], FOUR_LAYERS(4, 5, 6, 7), favour, sharpness);
    for (int first = 8; first < 4 * LAYER_GROUPS; first += 4) {
        add_group(sum, first / 4, weights[first / 4], FOUR_LAYERS(first, first + 1, first + 2, first + 3), favour, sharpness);
    }
    return Mixture(sum.albedo_specular / sum.total, sum.crags / sum.total, sum.heaviest / sum.total, sum.leaders, 1.0, sum.glow / sum.total);
}

// What the two heaviest layers' textures add to their mean. Each counts by its lead over the third,
// so nothing jumps where the third overtakes one.
Texel texture_change(TerrainPoint point, Mixture mixture, Facing facing, float region) {
    vec3 to_eye = -normalize(point.from_eye);
    float head_on = dot(to_eye, point.normal);
    vec2 toward_eye = (to_eye - point.normal * head_on) * facing.axes / (abs(head_on) + 0.35);
    // Pixel by pixel, so that a close-up dissolves over a wide band.
    float pixel_size = point.pixel_size * exp2(1.5 * pixel_noise(gl_FragCoord.xy) - 0.75);
    Facing close = underfoot(point, facing);
    Texel first = layer_texel(mixture.leaders.x, facing, close, pixel_size, toward_eye, region);
    Texel second = layer_texel(mixture.leaders.y, facing, close, pixel_size, toward_eye, region);

    vec2 lead = mixture.heaviest.xy - mixture.heaviest.z;
    float raised = lead.y * exp2(24.0 * layers.height_blend * (second.height - first.height));
    float share = raised / (lead.x + raised + 1e-20);
    vec4 mean = lead.x * layers.means[mixture.leaders.x] + lead.y * layers.means[mixture.leaders.y];
    float portion = lead.x + lead.y;
    return Texel(portion * mix(first.albedo_specular, second.albedo_specular, share) - mean,
                 portion * mix(first.tilt, second.tilt, share), 0.0);
}

Surface layered(TerrainPoint point) {
    vec4 ground;
    vec3 normal = point.normal;
    float tone = 1.0;
    vec3 glow = vec3(0.0);
    if (TIER == COMPOSITE) {
        ground = tile_texture(composite_tiles, point.in_tile);
    } else {
        vec4 broad = broad_noise(point);
        float pixel_size = point.pixel_size * view.coarseness;
        float nearness = fade_out(layers.blended_until.x, layers.blended_until.y, pixel_size);
        float wildness = layers.breakup * nearness;
        Facing facing = facing_of(point, 0.2 * broad.y), bent = facing;
        bent.at += 5.0 * broad.xw;
        vec4 fine = detail(noise_texture, bent, 64.0, vec2(3.0, 2.0));
        vec4 crags = detail(rock_texture, bent, 128.0, vec2(4.0, 1.0));

        Mixture mixture = mixture_at(point, 7.0 * wildness * (fine.xw + 0.5 * crags.yz), wildness);
        ground = mixture.albedo_specular;
        float rugged = mixture.crags * nearness;
        tone = (1.0 + wildness * (0.35 * broad.w + 0.5 * fine.x) * (1.0 - ground.g))
             * (1.0 + rugged * (0.3 * crags.x + 0.55 * crags.w));
        vec2 tilt = -0.6 * rugged * crags.yz - (0.4 * wildness * (1.0 - ground.g) + 0.35 * rugged) * fine.yz;

        float rock = smoothstep(0.3, 0.9, mixture.crags), height = bed_height(point);
        float face = rock * nearness * fade_out(0.6, 0.85, point.normal.y);
        vec2 on_face = vec2(facing.at.x * parameters.grain, height + 0.12 * crags.x);
        // Beds that no step has laid are folded.
        vec2 folds = 4.0 * broad.xw;
        if (HAS_STRATA) folds = vec2(0.0);
        on_face += vec2(1.5, 0.4) * fine.xw + folds;
        vec3 beds = bedding(on_face, BED_THICKNESSES.x, point.pixel_size, fine.w);
        if (TIER == TEXTURED) beds += 0.8 * bedding(on_face, BED_THICKNESSES.y, point.pixel_size, fine.x + crags.x);
        // Noise that is laid from above runs down a cliff, as stains do.
        tone *= 1.0 + face * (beds.x - 0.4 * smoothstep(0.1, 0.6, broad.z));
        tilt += face * facing.axes[1].y * beds.yz;
        if (TIER == TEXTURED) {
            float closeness = fade_out(layers.textured_until.x, layers.textured_until.y, pixel_size);
            Texel change = texture_change(point, mixture, facing, 9.0 * fine.w + 8.5);
            ground = max(ground + change.albedo_specular * closeness, 0.0);
            tilt += change.tilt * closeness;
            // A matched image takes only the textures' light and shade.
            float shade = dot(ground.rgb, vec3(1.0)) / max(dot(mixture.albedo_specular.rgb, vec3(1.0)), 1e-4);
            if (IS_TINTED) {
                shade = mix(1.0, clamp(shade, 0.3, 2.0), layers.tint_match);
                tone *= shade;
                ground.rgb /= shade;
            }
        }
        if (HAS_ICE) {
            vec3 ice = glacier_color(point.altitude * layers.unexaggerate, rise_in_pixel(), length(point.normal.xz), mixture.glow.a, fine.xw);
            ground.rgb *= mix(vec3(1.0), ice, nearness * smoothstep(0.35, 0.7, mixture.glow.a));
        }
        // Lava glows through the cracks in its crust.
        if (HAS_GLOW) glow = mixture.glow.rgb * mix(1.0, saturate(0.25 - 3.0 * crags.w + 0.8 * fine.x) * 2.0, nearness * smoothstep(0.0, 0.3, mixture.crags));
        if (HAS_STRATA) {
            float stony = smoothstep(0.16, 0.7, mixture.crags);
            ground.rgb *= mix(vec3(1.0), strata_color(height + 0.5 * fine.x, rise_in_pixel()), stony);
        }
        normal = normalize(normal + facing.axes * tilt);
    }
    if (IS_TINTED) {
        vec4 texel = map_texel(point);
        vec3 multiplied = ground.rgb * mix(vec3(1.0), map_over(texel, vec3(1.0)), layers.tint_multiply);
        ground.rgb = mix(multiplied, map_over(texel, ground.rgb), layers.tint_match);
    }
    if (HAS_GLOW) {
        // The G-buffer holds an albedo or a radiance, so what glows is lit here.
        vec3 light = mean_sky() + frame.sun_light * (point.sun * saturate(dot(normal, frame.sun_direction)) / PI);
        if (max(glow.r, max(glow.g, glow.b)) > 0.004) return Surface(min(glow + ground.rgb * tone * light, 6e4), normal, 1.0, 0.0, GLOWING);
    }
    return Surface(min(ground.rgb * tone, 1.0), normal, 1.0 - 0.65 * saturate(ground.a), point.sun, 1.0);
}

#endif
