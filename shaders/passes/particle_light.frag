#version 450
// One pixel for each particle: the light that it scatters, found once for all corners and views.
#include "lib/lights.glsl"
#include "lib/particles.glsl"
#include "lib/sun_at.glsl"
#include "weather/shade.glsl"

layout(location = 0) out vec4 out_light;

void main() {
    uvec2 pixel = uvec2(gl_FragCoord.xy);
    vec3 centre = fall.foot + particle_at(pixel.y * PARTICLES_PER_ROW + pixel.x).position;
    float sun = sun_at(centre, pixel_size_at(centre));
    out_light = vec4(min(scattered_light(centre, sun * under_weather(centre), pixel_size_at(centre)), HALF_MAX), sun);
}
