// Still or running water. UV is its flow, in metres a second along X and Z.
shader_type spatial;

uniform vec3 color : source_color = vec3(0.05, 0.2, 0.22);
uniform float clear_depth = 2.5;
uniform sampler2D ripples : hint_normal, filter_linear_mipmap, repeat_enable;
uniform sampler2D scene_depth : hint_depth_texture;

varying vec3 place;

void vertex() {
	place = VERTEX;
}

void fragment() {
	// Two copies drift with the flow, and each fades out before it starts again.
	vec2 phases = fract(TIME * 0.4 + vec2(0.0, 0.5));
	vec2 drift = (UV + vec2(0.15, 0.1)) / 0.4;
	vec2 first = texture(ripples, (place.xz - drift * phases.x) / 9.0).xy;
	vec2 second = texture(ripples, (place.xz - drift * phases.y) / 9.0 + 0.37).xy;
	vec2 tilt = (mix(first, second, abs(2.0 * phases.x - 1.0)) - 0.5) * (0.25 + 0.3 * length(UV));
	NORMAL = normalize(mat3(VIEW_MATRIX) * vec3(tilt.x, 1.0, tilt.y));

	vec3 bed = vec3(SCREEN_UV * 2.0 - 1.0, texture(scene_depth, SCREEN_UV).r);
	bed.z = CLIP_SPACE_FAR < 0.0 ? bed.z * 2.0 - 1.0 : bed.z;
	vec4 in_view = INV_PROJECTION_MATRIX * vec4(bed, 1.0);
	float depth = distance(in_view.xyz / in_view.w, VERTEX);
	float foam = smoothstep(2.0, 6.0, length(UV)) * smoothstep(0.3, 0.7, mix(first, second, abs(2.0 * phases.x - 1.0)).x);
	ALBEDO = mix(color, vec3(0.8), foam);
	ROUGHNESS = mix(0.05, 0.7, foam);
	ALPHA = max(1.0 - exp(-depth / clear_depth), foam);
}
