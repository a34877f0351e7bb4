extends RefCounted
## Makes a headless game run as fast as it can, and a watched one at normal speed, with the
## project's own physics tick.
##
## Godot's --fixed-fps does that exactly, but no script can set it. Without it, ticks are made so
## frequent that one is always due, and time is scaled by as much, so that each keeps its delta.
## The delta of _process is then right only on average.

const SPEED_UP := 10_000
# Enough for several ticks in any frame of --fixed-fps, and few enough to take no time.
const PROBING_SPEED_UP := 20

var _next_tick_usec := 0.0


func start(tree: SceneTree, is_watched: bool) -> void:
	var ticks_per_second := Engine.physics_ticks_per_second
	var most_steps := Engine.max_physics_steps_per_frame
	Engine.max_fps = 0
	OS.low_processor_usage_mode_sleep_usec = 0
	OS.delta_smoothing = false
	Engine.physics_jitter_fix = 0.0
	# Only under --fixed-fps does Godot ignore this cap.
	Engine.max_physics_steps_per_frame = 1
	Engine.physics_ticks_per_second = ticks_per_second * PROBING_SPEED_UP
	await tree.process_frame
	var before := Engine.get_physics_frames()
	await tree.process_frame
	var is_fixed := Engine.get_physics_frames() - before > 1
	var speed_up := 1 if is_fixed or is_watched else SPEED_UP
	Engine.physics_ticks_per_second = ticks_per_second * speed_up
	Engine.time_scale = speed_up
	if is_watched:
		Engine.max_physics_steps_per_frame = most_steps
		Engine.max_fps = ticks_per_second
		if is_fixed:
			tree.physics_frame.connect(_wait_for_tick)
	await tree.process_frame


# Under --fixed-fps Godot never waits, not even for Engine.max_fps.
func _wait_for_tick() -> void:
	var now := Time.get_ticks_usec()
	OS.delay_usec(maxi(0, int(_next_tick_usec) - now))
	_next_tick_usec = maxf(_next_tick_usec, now) + 1e6 / Engine.physics_ticks_per_second
