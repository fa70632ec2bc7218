// One chunk of ground. Its mesh is flat and counts in cells; a vertex below 0 hangs as a skirt.
shader_type spatial;

group_uniforms Level;
uniform float spacing = 1.0;
// The metres at stored 0 and 65535.
uniform vec2 height_range;
// Each layer's albedo, and then its normal map with its roughness in blue.
uniform sampler2DArray layers : filter_linear_mipmap_anisotropic, repeat_enable;
// Each layer's mean colour, and the metres after which it repeats.
uniform vec4 means_and_repeats[20];
uniform int layer_count = 1;

group_uniforms Chunk;
// Two bytes of height, and in blue whether there is ground.
uniform sampler2D heights : filter_nearest, repeat_disable;
uniform sampler2D colors : source_color, filter_linear_mipmap_anisotropic, repeat_disable;
uniform sampler2D normals : filter_linear_mipmap_anisotropic, repeat_disable;
// The weights of four layers each.
uniform sampler2D splat0 : hint_default_transparent, filter_linear, repeat_disable;
uniform sampler2D splat1 : hint_default_transparent, filter_linear, repeat_disable;
uniform sampler2D splat2 : hint_default_transparent, filter_linear, repeat_disable;
uniform sampler2D splat3 : hint_default_transparent, filter_linear, repeat_disable;
uniform sampler2D splat4 : hint_default_transparent, filter_linear, repeat_disable;

varying vec2 cell;
varying vec3 place;

// A cliff takes its textures from the side.
vec2 flattened(vec3 point, vec3 up) {
	return up.y > 0.62 ? point.xz : (abs(up.x) > abs(up.z) ? point.zy : point.xy);
}

void vertex() {
	cell = min(VERTEX.xz, vec2(textureSize(heights, 0) - 1));
	vec2 stored = round(texelFetch(heights, ivec2(cell), 0).rg * 255.0);
	float height = mix(height_range.x, height_range.y, (stored.x * 256.0 + stored.y) / 65535.0);
	VERTEX = vec3(cell.x, height / spacing + VERTEX.y, cell.y);
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	vec2 uv = (cell + 0.5) / vec2(textureSize(heights, 0));
	if (texture(heights, uv).b < 0.5) {
		discard;
	}
	vec3 up = normalize(texture(normals, uv).xyz * 2.0 - 1.0);
	vec4 splats[5] = { texture(splat0, uv), texture(splat1, uv), texture(splat2, uv), texture(splat3, uv), texture(splat4, uv) };
	vec2 flat_place = flattened(place, up);
	mat2 steps = mat2(flattened(dFdx(place), up), flattened(dFdy(place), up));
	vec3 albedo = vec3(0.0);
	vec3 mean = vec3(1e-5);
	vec3 bumps = vec3(0.0);
	for (int layer = 0; layer < layer_count; layer++) {
		float weight = splats[layer / 4][layer % 4];
		if (weight > 0.0) {
			// A texture shows its repeats once they are few pixels wide, so it gives way to larger copies of itself.
			float repeat = means_and_repeats[layer].w;
			float zoom = max(log2(length(VERTEX) / (4.0 * repeat)) / 2.0, 0.0);
			for (int copy = 0; copy < 2; copy++) {
				float rank = floor(zoom) + float(copy);
				float share = weight * (1.0 - abs(zoom - rank));
				float scale = 1.0 / (repeat * pow(3.7, rank));
				vec3 at = vec3(flat_place * scale, float(2 * layer));
				albedo += share * pow(textureGrad(layers, at, steps[0] * scale, steps[1] * scale).rgb, vec3(2.2));
				bumps += share * textureGrad(layers, at + vec3(0.0, 0.0, 1.0), steps[0] * scale, steps[1] * scale).rgb;
			}
			mean += weight * means_and_repeats[layer].rgb;
		}
	}
	// The colour map has the broad look, and the layers the grain.
	ALBEDO = texture(colors, uv).rgb * albedo / mean;
	ROUGHNESS = bumps.b;
	SPECULAR = 0.1;
	NORMAL = normalize(mat3(VIEW_MATRIX) * (up + vec3(2.0 * bumps.r - 1.0, 0.0, 1.0 - 2.0 * bumps.g)));
}
