// The shape of a height tile; a test holds these against the terrain crate's.
const int TILE_CELLS = 256;
const int TILE_BORDER = 4;
