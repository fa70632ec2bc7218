// Contour lines over the scene's layers, with every fifth one bolder.
//
//   cargo xtask compile-material examples/contours.glsl
//   tarnfall alps --set material.shader=examples/contours.spv --set material.values=[50]
#include "lib/layers.glsl"

// How much of a pixel a line `width` pixels wide covers, with one line at each whole `level`.
float line(float level, float width) {
    float per_pixel = max(length(vec2(dFdx(level), dFdy(level))), 1e-6) * view.samples_per_pixel;
    float pixels = abs(level - round(level)) / per_pixel;
    // Lines that crowd together would only darken the slope.
    return saturate(0.5 * width + 0.5 - pixels) * fade_out(0.15, 0.5, per_pixel);
}

Surface material(TerrainPoint point) {
    float asked = parameters.values[0].x;
    float interval = asked > 0.0 ? asked : parameters.relief / 40.0;
    float level = point.altitude / interval;
    Surface surface = layered(point);
    float ink = max(0.6 * line(level, 0.8), 0.9 * line(level / 5.0, 1.5));
    surface.albedo = mix(mix(surface.albedo, vec3(0.5, 0.46, 0.36), 0.3), vec3(0.07, 0.025, 0.01), ink);
    return surface;
}
