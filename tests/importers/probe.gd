# Loads a level, and writes what it finds as JSON: godot -s probe.gd -- SCENE RAYS REPORT [PICTURE]
extends SceneTree


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var level: Node3D = load(arguments[0]).instantiate()
	root.add_child(level)
	for frame in 3:
		await physics_frame

	var report := {"instances": 0, "unbounded": 0, "heights": [], "paths": [], "water": []}
	for node: MultiMeshInstance3D in level.find_children("*", "MultiMeshInstance3D"):
		if node.multimesh.mesh.get_surface_count() > 0:
			report.instances += node.multimesh.instance_count
		report.unbounded += int(node.visibility_range_end == 0.0)
	for path: Path3D in level.find_children("*", "Path3D"):
		report.paths.append(path.curve.get_baked_length())
	for water: MeshInstance3D in level.get_node("Water").get_children():
		report.water.append(water.mesh.get_faces()[0].y)
	var to_sun: Vector3 = level.get_node("Sun").global_basis.z
	report.sun = [rad_to_deg(atan2(to_sun.x, -to_sun.z)), rad_to_deg(asin(to_sun.y))]

	var space := level.get_world_3d().direct_space_state
	for at: Array in JSON.parse_string(arguments[1]):
		var ray := PhysicsRayQueryParameters3D.create(Vector3(at[0], 3000, at[1]), Vector3(at[0], -500, at[1]))
		var hit := space.intersect_ray(ray)
		report.heights.append(hit.position.y if hit else null)
	FileAccess.open(arguments[2], FileAccess.WRITE).store_string(JSON.stringify(report))

	if arguments.size() > 3:
		await create_timer(1.0).timeout
		await RenderingServer.frame_post_draw
		root.get_texture().get_image().save_png(arguments[3])
	quit()
