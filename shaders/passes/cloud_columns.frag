#version 450
// Where clouds stand, and how high. The pattern is hashed from the place, so it never repeats.
#include "lib/random.glsl"
#include "weather/ground.glsl"

layout(location = 0) out vec4 out_color;

// A place in the endless pattern, in texels. The whole ones are kept apart, so that far places lose no precision.
struct Texel {
    ivec2 whole;
    vec2 rest;
};

// Gradient noise with a standard deviation of about 1, on a lattice of 2^`octave` texels that is turned and shrunk by
// the complex number `turn`. Lattices at other angles hide each other's lines.
float noise_at(Texel texel, ivec2 turn, int octave, uint salt) {
    ivec2 whole = turn.x * texel.whole + turn.y * ivec2(-texel.whole.y, texel.whole.x);
    vec2 rest = mat2(turn, -turn.y, turn.x) * texel.rest + vec2(whole & ((1 << octave) - 1));
    rest /= float(1 << octave);
    ivec2 cell = (whole >> octave) + ivec2(floor(rest));
    vec2 within = fract(rest);
    vec4 corners;
    for (int index = 0; index < 4; ++index) {
        ivec2 corner = ivec2(index & 1, index >> 1);
        vec4 random = random4(scramble(cell + corner, weather.seed + salt)) * 2.0 - 1.0;
        corners[index] = 1.6 * dot(random.xy, within - vec2(corner)) + 0.6 * random.z;
    }
    vec2 share = within * within * (3.0 - 2.0 * within);
    return 2.4 * mix(mix(corners.x, corners.y, share.x), mix(corners.z, corners.w, share.x), share.y);
}

void main() {
    vec2 place = place_on_cloud_maps(gl_FragCoord.xy / float(CLOUD_MAP_TEXELS));
    Texel texel = Texel(weather.cloud_cell, (place - weather.cloud_corner) / cloud_map_side() * float(CLOUD_MAP_TEXELS));
    float crowding = noise_at(texel, ivec2(1, 1), 6, 1u);
    float pattern = 0.56 * noise_at(texel, ivec2(2, 1), 4, 2u) + 0.6 * noise_at(texel, ivec2(1, -1), 4, 3u)
                  + 0.24 * noise_at(texel, ivec2(1, 0), 2, 4u) + 0.52 * crowding;

    // The logistic curve stands in for the normal one, which the pattern follows.
    float cover = clamp(weather.cloud_cover, 1e-4, 1.0 - 1e-4);
    // Billows add to each cloud, so its column must be a little smaller.
    float excess = pattern + log(cover / (1.0 - cover)) / 1.7 - 0.25 + 1.3 * ground_under(place).g;
    float updraught = noise_at(texel, ivec2(1, 0), 4, 5u);
    float tallest = mix(0.76 + 0.04 * updraught, 0.42 + 0.55 * smoothstep(-0.4, 1.1, updraught), towering()) + 0.045 * pattern;
    float height = excess > 0.0 ? tallest * (1.0 - exp(-0.75 * excess)) : 0.55 * excess;
    out_color = vec4(height, crowding, 0.0, 0.0);
}
