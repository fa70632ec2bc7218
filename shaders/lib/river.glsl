// One river: its stations from source to mouth.
#ifndef RIVER_GLSL
#define RIVER_GLSL

layout(binding = 10) uniform River {
    vec3 source;
    float pattern_size;  // metres across one repeat of the ripples
    vec2 phases;         // the share of a repeat by which each of two patterns has run on
    vec2 unused;
} river;

#endif
