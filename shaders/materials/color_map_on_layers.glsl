// An image draped over the ground, with the layers showing where it is transparent.
#include "lib/layers.glsl"
#include "lib/roughened.glsl"

Surface material(TerrainPoint point) {
    vec4 texel = map_texel(point);
    Surface under = layered(point);
    Surface over = roughened(point, map_over(texel, under.albedo));
    return Surface(over.albedo, normalize(mix(under.normal, over.normal, texel.a)), mix(under.roughness, over.roughness, texel.a),
                   mix(under.sun, over.sun, texel.a), mix(under.sky, over.sky, texel.a));
}
