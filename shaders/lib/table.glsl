// A long array that is kept in an image, row after row.
#ifndef TABLE_GLSL
#define TABLE_GLSL
#include "lib/shared.glsl"

ivec2 table_texel(uint index) { return ivec2(index % TABLE_WIDTH, index / TABLE_WIDTH); }

#endif
