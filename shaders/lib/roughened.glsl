// Ground of a given colour. From close by, bumps stand in for the detail that an image lacks.
#include "lib/facing.glsl"

Surface roughened(TerrainPoint point, vec3 albedo) {
    vec4 broad = broad_noise(point);
    Facing facing = facing_of(point, 0.2 * broad.y);
    // At one's feet the grit is at its true size, and mottles the light.
    bool is_close = point.pixel_size * exp2(2.0 * pixel_noise(gl_FragCoord.xy) - 1.0) < 0.03;
    Facing close = underfoot(point, facing);
    Facing gritty = Facing(facing.axes, is_close ? close.at : facing.at, is_close ? close.per_pixel : facing.per_pixel);
    vec4 grit = detail(noise_texture, gritty, 4.0, vec2(1.0, 2.0));
    // The bend has 256 steps, which would show in anything finer.
    facing.at += 5.0 * broad.xw;
    vec4 fine = detail(noise_texture, facing, 64.0, vec2(3.0, 2.0));
    float grains_per_pixel = point.pixel_size / parameters.grain;
    fine *= parameters.values[0].x * fade_out(0.1, 0.6, grains_per_pixel);
    grit *= parameters.values[0].x * (is_close ? 1.3 : fade_out(0.008, 0.05, grains_per_pixel));
    vec2 bumps = (0.45 * fine.yz + 0.4 * grit.yz) * (2.0 - 1.3 * point.normal.y);
    float mottling = fade_out(0.03, 0.15, point.pixel_size) * (grit.w + 1.5 * grit.y + 0.6 * fine.w);
    float shade = saturate(1.0 + 0.4 * fine.x + 0.5 * grit.x + 0.8 * mottling);
    return Surface(albedo, normalize(point.normal - facing.axes * bumps), 1.0, point.sun * shade, shade);
}
