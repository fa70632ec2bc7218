#version 450
// Lines of equal height over the finished picture. Every fifth is heavier.
#include "lib/inked_ground.glsl"

layout(binding = OWN) uniform Contours { vec4 interval; } contours;  // metres as drawn, in X

layout(location = 0) out vec4 out_color;

// How far a pixel is inked by a line at each whole `level`, which changes by `pace` in a pixel.
float line(float level, float pace, float width) {
    float off = abs(fract(level + 0.5) - 0.5) / max(pace, 1e-6);
    // Lines that crowd together would be a stain, and level ground has none.
    return saturate(0.5 * width + 0.5 - off) * fade_out(0.15, 0.4, pace) * smoothstep(0.0, 2e-4, pace);
}

void main() {
    InkedGround ground = inked_ground(inked_sample(0));
    float level = (ground.position.y + frame.origin_altitude) / contours.interval.x;
    float pace = length(vec2(dFdx(level), dFdy(level)));
    float ink = max(0.55 * line(level, pace, 1.0), 0.8 * line(level / 5.0, pace / 5.0, 1.8));
    bool is_bare = ground.is_there && !ground.is_afloat && read_surface(inked_sample(0)).sky < OFF_GROUND;
    out_color = vec4(0.16, 0.08, 0.02, 1.0) * ink * float(is_bare);
}
