# A job's role names the method that plays it.
extends "res://addons/persona_control/evaluator.gd"

var job: Job
var state: Node


func _play(given: Job) -> Dictionary:
	job = given
	state = root.get_node("State")
	var value = await call(job.role)
	return value if value is Dictionary else {"value": value}


# Describes all that the other cases change.
func look():
	await ticks(40)
	var seen := [
		Engine.time_scale, Engine.physics_ticks_per_second, Engine.get_meta_list(), paused, current_scene,
		root.get_child_count(), root.size, get_processed_tweens(), Input.is_anything_pressed(),
		Input.get_joy_axis(0, JOY_AXIS_LEFT_X), InputMap.has_action("dash"), AudioServer.get_bus_volume_db(0),
		ProjectSettings.get_setting("game/lives"), ProjectSettings.get_setting("physics/2d/default_gravity"),
		PhysicsServer2D.area_get_param(root.world_2d.space, PhysicsServer2D.AREA_PARAM_GRAVITY),
		state.score, state.health, state.hurts, state.seconds, state.bag, state.clock.time_left,
		state.get_child_count(), state.get_groups(), state.get_meta_list(), state.scored.get_connections(),
		load("res://game.gd").plays, load("res://shape.tres").radius, root.canvas_transform,
	]
	return {"value": state.dice.randi(), "seen": str(seen), "process": OS.get_process_id()}


func slow_motion():
	var distance := 0.0
	for tick in 60:
		await physics_frame
		distance += 100 * root.get_physics_process_delta_time()
	Engine.time_scale = 0.2
	paused = true
	return roundi(distance)


func held_action():
	var held := 0
	for tick in 60:
		if tick == 29:
			Input.action_press("ui_right")
		await physics_frame
		held += int(Input.is_action_pressed("ui_right"))
	return held


func scene_change():
	return await job.until(start(change_scene_to_file.bind("res://menu.tscn")).tree_exited)


func scene_reload():
	return await job.until(start(reload_current_scene).tree_exited)


func scene_change_in_silence():
	return await job.until(start(change_scene_to_file.bind("res://menu.tscn")).ended)


func awaits_freed_scene():
	return await start(change_scene_to_file.bind("res://menu.tscn")).ended


func reload_at_the_end():
	var game := start(Callable())
	game.at_tenth_tick = func():
		game.ended.emit(current_scene.ticks)
		reload_current_scene.call_deferred()
	return await game.ended


func endless():
	return await job.until(start(func(): pass).ended)


func autoload():
	state.scored.connect(func(): state.score += 1)
	state.scored.emit()
	state.health -= 1
	state.bag.items.append(2)
	state.bag.bytes.append(2)
	state.level = start(Callable())
	state.add_child(Node.new())
	state.add_to_group("mobs")
	state.set_meta("won", true)
	state.set_process(false)
	state.clock.stop()
	return state.score


func static_variable():
	load("res://game.gd").plays += 1
	return load("res://game.gd").plays


func resource():
	load("res://game.gd").SHAPE.radius += 1
	return load("res://shape.tres").radius


func inline_preload():
	return load("res://spawner.gd").new().grow()


func built_in_script():
	var scene: Node = load("res://built_in.tscn").instantiate()
	root.add_child(scene)
	scene.plays += 1
	return scene.plays


func slow_start():
	return state.started * state.volume


func config_file():
	state.config.set_value("game", "plays", state.config.get_value("game", "plays", 0) + 1)
	return state.config.get_value("game", "plays")


func lasting_area():
	var visitor: Area2D = state.area.duplicate()
	start(func(): pass).add_child(visitor)
	await ticks(3)
	return state.area.get_overlapping_areas().size()


func timers():
	state.score_later(false)
	state.score_later(true)
	create_timer(600).timeout.connect(state.set.bind("score", 5))
	await ticks(20)
	return state.score


func tween():
	create_tween().set_loops().tween_callback(state.set.bind("score", 5)).set_delay(0.5)
	await ticks(20)
	return state.score


func coroutine():
	state.score_each_frame()
	state.set_deferred("health", 0)
	return state.score


func held_keys():
	var was_held := Input.is_anything_pressed()
	for event in [InputEventKey.new(), InputEventMouseButton.new(), InputEventJoypadMotion.new()]:
		for name in ["keycode", "button_index", "pressed", "axis_value"]:
			event.set(name, 1)
		Input.parse_input_event(event)
	return int(was_held)


func settings():
	Engine.physics_ticks_per_second = 30
	Engine.set_meta("won", true)
	root.size = Vector2i(2000, 2000)
	root.canvas_transform.origin.x = 5
	InputMap.add_action("dash")
	AudioServer.set_bus_volume_db(0, -6)
	ProjectSettings.set_setting("game/lives", 1)
	ProjectSettings.set_setting("physics/2d/default_gravity", 1.0)
	PhysicsServer2D.area_set_param(root.world_2d.space, PhysicsServer2D.AREA_PARAM_GRAVITY, 1.0)
	await ticks(1)
	return 0


# The order in which bodies meet depends on all that their space has ever held.
func pile():
	var game := start(func(): pass)
	for index in 30:
		var body := RigidBody2D.new()
		body.position = Vector2(randf(), randf()) * 20
		body.gravity_scale = 0
		body.add_child(CollisionShape2D.new())
		body.get_child(0).shape = game.SHAPE
		game.add_child(body)
		await ticks(1)
		if index % 3 == 2:
			game.get_child(randi() % game.get_child_count()).free()
	await ticks(20)
	return hash(game.get_children().map(func(body): return body.position))


func timer_loop():
	state.score_each_second()
	return 1


func freed_child():
	state.clock.queue_free()
	return 1


func freed_spare():
	state.spare.free()
	return 1


func broken_preload():
	load("res://unused.gd")
	return 1


func unimported():
	load("res://dot.svg")
	return 1


func start(at_tenth_tick: Callable) -> Node:
	var game: Node = load("res://game.tscn").instantiate()
	game.at_tenth_tick = at_tenth_tick
	root.add_child(game)
	return game


func ticks(count: int):
	for tick in count:
		await physics_frame
