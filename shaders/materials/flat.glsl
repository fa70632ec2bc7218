// Plain diffuse in one colour.
#include "lib/material.glsl"

Surface material(TerrainPoint point) {
    return Surface(parameters.color, point.normal, 1.0, point.sun, 1.0);
}
