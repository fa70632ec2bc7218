// The page table: any pass can find the tile at a place, whether or not its own view shows it.
// Places here are in metres from the main eye, in the terrain's axes; see `on_terrain`.
#ifndef PAGES_GLSL
#define PAGES_GLSL
#include "lib/frame.glsl"

SHARED_IMAGE(utexture2D, page_table);

struct Page {
    vec2 texel;   // in the tile's samples, from the first of its border
    float slot;
    float level;  // negative if no tile was found
};

// The level to look up where a pixel of the finished picture is `pixel_size` metres across. A view
// loads the whole levels on either side of it.
float page_level(float pixel_size) {
    float texels = pixel_size * PIXELS_PER_PAGE_TEXEL / max(frame.cell_size.x, frame.cell_size.y);
    return min(log2(max(texels, 1.0)), frame.root_level);
}

// Cells from a place to the terrain's nearest edge; negative beyond it.
float cells_inside(vec3 place) {
    vec2 from_origin = place.xz / frame.cell_size + frame.origin_fraction;
    vec2 to_edge = min(from_origin + vec2(frame.origin_sample), frame.cells - vec2(frame.origin_sample) - from_origin);
    return min(to_edge.x, to_edge.y);
}

// The finest tile from `finest` up that has all of `flags`. Past the edge it is that of the edge.
Page page_at(vec3 place, float finest, uint flags) {
    // Whole samples are kept apart from the rest, so that far land loses no precision.
    vec2 from_origin = clamp(place.xz / frame.cell_size + frame.origin_fraction,
                             -vec2(frame.origin_sample), frame.cells - vec2(frame.origin_sample));
    ivec2 whole = ivec2(floor(from_origin)) + frame.origin_sample;
    ivec2 cell = clamp(whole, ivec2(0), ivec2(frame.cells) - 1);
    vec2 within = fract(from_origin) + vec2(whole - cell);
    for (int level = int(finest); level <= int(frame.root_level); ++level) {
        ivec2 tile = (cell / TILE_CELLS) >> level;
        uvec2 repeat = uvec2(tile >> PAGE_BITS) & ((1u << PAGE_TAG_BITS) - 1u);
        uint entry = texelFetch(page_table, (tile & ((1 << PAGE_BITS) - 1)) + ivec2(0, level << PAGE_BITS), 0).r;
        if ((entry & flags) == flags && entry >> PAGE_TAG_SHIFT == (repeat.y << PAGE_TAG_BITS | repeat.x)) {
            vec2 samples = vec2(cell - ((tile * TILE_CELLS) << level)) + within;
            return Page(samples / float(1 << level) + float(TILE_BORDER), float(entry & (PAGE_IS_LIT - 1u)), float(level));
        }
    }
    return Page(vec2(TILE_BORDER), 0.0, -1.0);
}

// Where a page is in a map that has a texel on each sample.
vec3 on_samples(Page page) { return vec3((page.texel + 0.5) / TILE_TEXELS, page.slot); }

#endif
