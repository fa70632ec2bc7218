#version 450
// A chunk's vertex, with only what names its tile.
#include "lib/chunk.glsl"
#include "lib/ground_mark.glsl"

layout(location = 0) flat out uint mark;
layout(location = 1) out vec4 place_and_texel;
out float gl_ClipDistance[3];

void main() {
    Chunk chunk = chunk_at(gl_InstanceIndex);
    ChunkVertex vertex = chunk_vertex(chunk);
    uvec2 is_odd = uvec2(chunk.origin / TILE_CELLS >> chunk.tile_level) & 1u;
    mark = pack_mark(GroundMark(chunk.slot, uint(chunk.tile_level), is_odd, chunk.tier));
    place_and_texel = vec4(vertex.position.xz, vertex.texel);
    gl_Position = view_project(vertex.position);
    gl_ClipDistance = float[](above_clip(vertex.position, gl_Position.w), vertex.to_far_edge.x, vertex.to_far_edge.y);
}
