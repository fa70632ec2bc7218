// Pulls a chunk's vertices from its height tile, morphs them and hangs the skirt.
#include "lib/frame.glsl"
#include "lib/table.glsl"
#include "lib/view.glsl"

struct Chunk {
    ivec2 origin;  // grid sample
    int side;      // in vertices
    int level;
    int tile_level;
    uint tier;
    uint slot;
    float morph;
    float skirt_depth;
};

SHARED_IMAGE(utexture2D, chunk_table);
SHARED_IMAGE(sampler2DArray, height_tiles);

struct ChunkVertex {
    vec3 position;
    ivec2 texel;        // in its tile
    int stride;         // texels between vertices
    vec2 to_far_edge;   // in samples; negative where the chunk overhangs
};

// `GpuChunk` in `passes/terrain.rs` packs it.
Chunk chunk_at(int index) {
    uvec4 bits = texelFetch(chunk_table, table_texel(uint(index)), 0);
    ivec2 small = ivec2(bits.xy >> 24);
    return Chunk(ivec2(bits.xy & 0xFFFFFFu), (1 << (bits.z >> 12 & 15u)) + 1, small.x, small.y & 63, uint(small.y) >> 6,
                 bits.z & 0xFFFu, float(bits.z >> 16) / 65535.0, uintBitsToFloat(bits.w));
}

float height(ivec2 texel, uint slot) {
    return textureLod(height_tiles, vec3((vec2(texel) + 0.5) / (TILE_TEXELS + 1.0), slot), 0.0).r;
}

ChunkVertex chunk_vertex(Chunk chunk) {
    int side = chunk.side, level = chunk.level, tile_level = chunk.tile_level;

    bool is_skirt = gl_VertexIndex >= side * side;
    int index = gl_VertexIndex - (is_skirt ? side * side : 0);
    int row = int((float(index) + 0.5) / float(side));
    ivec2 vertex = ivec2(index - row * side, row);
    ivec2 grid_sample = chunk.origin + (vertex << level);

    int stride = 1 << (level - tile_level);
    ivec2 texel = ((chunk.origin >> tile_level) & (TILE_CELLS - 1)) + vertex * stride + TILE_BORDER;
    // An odd vertex lies midway along an edge or the diagonal of a coarser cell.
    ivec2 along = ivec2(vertex.x & 1, -(vertex.y & 1)) * stride;
    float coarse = 0.5 * (height(texel + along, chunk.slot) + height(texel - along, chunk.slot));
    float own = height(texel, chunk.slot);
    float y = own - frame.origin_altitude + (coarse - own) * chunk.morph;

    // Whole samples are subtracted first, so neighbouring chunks agree to the last bit.
    vec2 xz = (vec2(grid_sample - frame.origin_sample) - frame.origin_fraction) * frame.cell_size;
    vec3 position = vec3(xz.x, y, xz.y);
    vec2 to_far_edge = frame.cells - vec2(grid_sample);
    bool is_outer_edge = any(equal(grid_sample, ivec2(0))) || any(equal(to_far_edge, vec2(0.0)));
    if (is_skirt && !is_outer_edge) position.y -= chunk.skirt_depth;

    return ChunkVertex(position, texel, stride, to_far_edge);
}

// Metres above where a view is cut off. `ahead` is the position's W once it is projected.
float above_clip(vec3 position, float ahead) {
    // The mirror keeps two pixels of shore below the water, or filtering would let the sky in.
    return position.y + 2.0 * view.pixel_angle * ahead * view.is_mirror - view.clip_height;
}
