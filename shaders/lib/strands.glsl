// The lip of a fall is uneven, and parts its water into strands. `across` runs from -1 to 1.
#ifndef STRANDS_GLSL
#define STRANDS_GLSL

float strand_phase(float across) { return 9.0 * across + 1.7 * sin(3.1 * across + 0.8) + 0.6; }

// 1 in the middle of a strand, and -1 between two.
float strand_at(float across) { return cos(strand_phase(across)); }

// Where water that crosses the lip at `across` falls.
float into_strand(float across) { return across - 0.085 * sin(strand_phase(across)); }

#endif
