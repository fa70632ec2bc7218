#ifndef RANDOM_GLSL
#define RANDOM_GLSL

uint scramble(uint x) {
    x = (x ^ (x >> 16)) * 0x7FEB352Du;
    x = (x ^ (x >> 15)) * 0x846CA68Bu;
    return x ^ (x >> 16);
}

uint scramble(ivec2 at, uint seed) {
    return scramble(uint(at.x) * 0x9E3779B1u + uint(at.y) * 0x85EBCA77u + seed);
}

// Four values from 0 to 1, of 16 bits each.
vec4 random4(uint bits) {
    uint more = scramble(bits + 0x68E31DA4u);
    return vec4(uvec4(bits, bits >> 16, more, more >> 16) & 0xFFFFu) / 65536.0;
}

#endif
