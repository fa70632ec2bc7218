#include "lib/surface.glsl"

layout(location = 0) out vec4 out_albedo;
layout(location = 1) out vec4 out_normal;

void write_surface(Surface surface) {
    vec4 albedo, normal;
    pack_surface(surface, albedo, normal);
    out_albedo = albedo;
    out_normal = normal;
}
