// Textured layers, placed by rules and blend maps.
#include "lib/layers.glsl"

Surface material(TerrainPoint point) { return layered(point); }
