// How far the shade of instances reaches, and where its maps lie.
#ifndef SHADE_GLSL
#define SHADE_GLSL
#include "lib/frame.glsl"

SHARED_BLOCK(uniform, Shade) {
    vec4 axes[3];             // the maps' right and down, and the way to the sun
    vec4 cascades[CASCADES];  // the centre in those axes, and one over the radius; 0 if unused
    vec3 shelter;             // the same in XZ, for the map of discs
    float shadow_reach;       // metres from the main eye at which the cascades have faded out
    float canopy_reach;       // and at which the last tree has
    float wind;               // how far plants sway; 1 in a breeze
    float snow_line;          // the altitude from which snow lies on instances
    float snow_fade;          // metres
    vec4 cascade_ends;        // metres ahead of the main eye
    vec4 main_forward;
    vec4 down_wind;           // a unit vector
} shade;

// 0 where shadows are mapped, and 1 where only their mean is known.
float past_shadows(vec3 position) { return smoothstep(0.7, 1.0, length(position) / shade.shadow_reach); }

// The mean share of the sun at `height` in a crown, from 0 to 1, among trees that cover `crowding`.
float sun_among_trees(float height, float crowding) {
    float shaded_below = crowding * mix(0.95, 0.4, sqrt(saturate(frame.sun_direction.y)));
    return mix(1.0, smoothstep(-0.3, 0.3, height - shaded_below), saturate(2.0 * crowding));
}

#endif
