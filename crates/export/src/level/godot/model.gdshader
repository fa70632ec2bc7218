// A plant, a rock or an object. COLOR holds its vertices' colours and its instance's tint.
shader_type spatial;
render_mode cull_disabled;

uniform vec4 color = vec4(1.0);
uniform bool is_leaf = false;
uniform sampler2D albedo : source_color, hint_default_white, filter_linear_mipmap;
uniform float cutoff = 0.0;
uniform float roughness = 1.0;
uniform vec3 emission = vec3(0.0);
uniform sampler2D emission_map : source_color, hint_default_white, filter_linear_mipmap;

void fragment() {
	vec4 own = texture(albedo, UV) * color * COLOR;
	// Averaging thins leaves, so their coarser mipmaps count for more.
	vec2 texels = fwidth(UV) * vec2(textureSize(albedo, 0));
	ALPHA = own.a * (1.0 + 0.25 * max(log2(max(texels.x, texels.y)), 0.0));
	ALPHA_SCISSOR_THRESHOLD = cutoff;
	ALBEDO = own.rgb;
	ROUGHNESS = roughness;
	SPECULAR = is_leaf ? 0.0 : 0.2;
	EMISSION = emission * texture(emission_map, UV).rgb;
	// Both sides of a leaf share one normal, and light passes through it.
	NORMAL = is_leaf && !FRONT_FACING ? -NORMAL : NORMAL;
	BACKLIGHT = is_leaf ? vec3(0.3) : vec3(0.0);
}
