// An instance that culling has left in a view.
#ifndef INSTANCE_GLSL
#define INSTANCE_GLSL

struct Instance {
    vec3 position;
    float scale;
    float rotation;
    uint look;  // the square root of its tint in 64ths, and its crowding
    float kept_from;
    float kept_to;
};

#endif
