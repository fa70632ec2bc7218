// One camera: the main one, its mirror image or a cube face. Depth is near / distance ahead.
#ifndef VIEW_GLSL
#define VIEW_GLSL
#include "lib/shared.glsl"

SHARED_BLOCK(uniform, View) {
    mat4 clip_from_world;
    vec3 eye;
    float near;
    vec3 forward;
    float clip_height;       // nothing below it is drawn
    vec3 ray_origin;         // the ray through pixel (0, 0), one metre ahead
    float pixel_angle;       // radians across a pixel at the picture's centre
    vec3 ray_per_x;
    float is_mirror;         // 1 if rays really start where they cross the water
    vec3 ray_per_y;
    float lod_angle;         // radians by which drawn terrain may be off
    vec2 size;               // of the target, in pixels
    vec2 region_origin;      // the target's corner within the whole picture
    vec2 picture_size;
    float is_under_water;
    float samples_per_pixel; // target pixels across one pixel of the finished picture
    float light_coarseness;  // multiplies the texels of the ambient light that is looked up
    float noise_phase;       // shifts `pixel_noise` from frame to frame, where those are blended
    float curvature;         // the land drops by this times the square of its distance
    float coarseness;        // divides the distances at which the ground's detail fades
} view;

vec3 view_ray(vec2 pixel) {
    return view.ray_origin + view.ray_per_x * pixel.x + view.ray_per_y * pixel.y;
}

// Metres across a pixel of the finished picture at a position.
float pixel_size_at(vec3 position) { return distance(position, view.eye) * view.pixel_angle * view.samples_per_pixel; }

// From 0 to 1, spread evenly over any few pixels, and the same in every tile of a picture.
float pixel_noise(vec2 pixel) { return fract(dot(floor(pixel + view.region_origin), vec2(0.7548777, 0.5698403)) + view.noise_phase); }

// Metres by which the curve of the Earth lowers a position.
float drop_at(vec3 position) { return view.curvature * dot(position.xz, position.xz); }

// From the eye to the surface that a depth value stands for. Sky is very far, not infinite.
vec3 view_offset(vec2 pixel, float depth) {
    vec3 offset = view_ray(pixel) * (view.near / max(depth, 1e-12));
    return offset + vec3(0.0, drop_at(view.eye + offset) * float(depth > 0.0), 0.0);
}

vec4 view_project(vec3 position) { return view.clip_from_world * vec4(position.x, position.y - drop_at(position), position.z, 1.0); }

// Projects a point that hugs the ground, brought nearer so that coarse terrain does not hide it.
vec4 view_project_over_ground(vec3 position) {
    return view_project(mix(position, view.eye, min(0.002 + 5.0 * view.lod_angle, 0.1)));
}

#endif
