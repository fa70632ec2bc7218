// An image draped over the ground.
#include "lib/color_map.glsl"
#include "lib/roughened.glsl"

Surface material(TerrainPoint point) { return roughened(point, map_color(point)); }
