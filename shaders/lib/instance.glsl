// An instance that culling has left in a view.
#ifndef INSTANCE_GLSL
#define INSTANCE_GLSL

struct Instance {
    vec3 position;
    float scale;
    float rotation;
    uint look;  // the square root of its tint in 64ths, and its crowding
    uint kept;  // the range of `pixel_noise` that is drawn, as two unorms
    uint lean;  // X and Z of its top's direction, in 12 signed bits each
};

#endif
