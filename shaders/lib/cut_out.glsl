// Where the ground is not drawn: in its holes, and outside a clip. Declare `OVERLAYS` before this.
#include "lib/areas.glsl"

layout(constant_id = 1) const bool HAS_HOLES = false;

SHARED_IMAGE(sampler2DArray, ground_tiles);

// `in_tile` is in texels, with the tile's slot.
void discard_if_cut_out(vec3 position, vec3 in_tile) {
    if ((OVERLAYS & CLIPPED) != 0u) {
        if (!is_in_any_area(position)) discard;
    }
    if (HAS_HOLES) {
        if (texelFetch(ground_tiles, ivec3(in_tile.xy, round(in_tile.z)), 0).r == 0.0) discard;
    }
}
