extends RefCounted
## Makes every run start from the state that the first one found, or says why it cannot.
##
## After a run, its nodes, tweens and held input go. Godot has no list of the timers that
## create_timer made, so time is made to pass until they have fired. Then the snapshot is restored.
## A timer or a setter may start something new, so this is repeated until nothing has changed.

signal scene_changed
signal _deferred

const Snapshot := preload("snapshot.gd")
const Worlds := preload("worlds.gd")

const MAY_HOLD_SCRIPTS: Array[String] = ["gd", "tscn", "scn", "tres", "res"]
const MOST_ROUNDS := 6
const SECONDS_IN_A_LONG_TICK := 3600.0
# Of two frames each, for timers that ignore the time scale, and for chains of timers.
const MOST_STEPS := 60
const MOST_LEAKED_OBJECTS := 200_000
const LASTING := "It cannot put back %s. Keep that in the run's own scene, or start it in _play."

var _tree: SceneTree
var _snapshot := Snapshot.new()
var _worlds: Worlds
var _autoloads: Array[Node]
var _lasting_nodes: Array[Node]
var _frame_listeners: Dictionary[Signal, Array]
var _project_settings := {}
var _has_changed_project := false
var _pressed: Array[InputEvent]
var _had_tween: bool
var _had_scene := false
var _first_tick: int
var _first_objects: int
# How many objects there are when no timer or coroutine is left.
var _objects: int
var _objects_now: int


func _init(tree: SceneTree) -> void:
	_tree = tree
	# Headless, the window is 64 pixels wide, whatever the project says.
	if DisplayServer.get_name() == "headless":
		var width: int = ProjectSettings.get_setting("display/window/size/viewport_width")
		var height: int = ProjectSettings.get_setting("display/window/size/viewport_height")
		tree.root.min_size = Vector2i(width, height)


## Gives the path of a script that the game needs and that does not compile, or nothing.
func remember() -> String:
	# Autoloads get a second of game time to finish starting.
	seed(0)
	for _tick: int in ProjectSettings.get_setting("physics/common/physics_ticks_per_second"):
		await _tree.physics_frame
	await _tree.process_frame
	var resources := _load_lasting_resources()
	await _leave_signal()
	_tree.unload_current_scene()
	_autoloads = _tree.root.get_children()
	_lasting_nodes = _tree.root.find_children("*", "", true, false)
	_had_tween = not _tree.get_processed_tweens().is_empty()
	_tree.root.child_entered_tree.connect(_on_child_entered)
	_tree.root.window_input.connect(_on_input)
	for frame: Signal in [_tree.process_frame, _tree.physics_frame]:
		_frame_listeners[frame] = frame.get_connections()
	_snapshot.add(resources + [Engine, OS, Input, AudioServer, _tree, _tree.root])
	_add_servers()
	_worlds = Worlds.new(_tree.root, not _snapshot.holds_world)
	_project_settings = _read_project_settings()
	ProjectSettings.settings_changed.connect(set.bind(&"_has_changed_project", true))
	_first_objects = _count_objects()
	_objects = _first_objects
	return _snapshot.broken_script


func begin_run(run_seed: int) -> void:
	seed(run_seed)
	# Put back like the rest, a generator of an autoload would give every seed the same numbers.
	for index in _snapshot.generators.size():
		_snapshot.generators[index].seed = hash([run_seed, index])
	_had_scene = false
	_first_tick = Engine.get_physics_frames()


## Gives nothing, or why Godot must be started afresh.
func put_back() -> String:
	if _had_tween:
		return LASTING % "a tween that began before the first run"
	# The game may go on to change its scene, at once or deferred.
	await _leave_signal()
	await _leave_signal()
	if _had_scene and not _tree.current_scene:
		_cancel_scene_change()
	var changed := ""
	var is_patient := false
	for _round in MOST_ROUNDS:
		_sweep()
		if Engine.is_in_physics_frame():
			await _tree.process_frame
		var is_busy := await _pass_time(MOST_STEPS if is_patient else 1)
		changed = _restore_project_settings() + _snapshot.restore()
		if changed:
			continue
		if not is_patient and (is_busy or _objects_now > _objects):
			is_patient = true
			changed = "what the run left waiting"
			continue
		_objects = _objects_now
		if _objects > _first_objects + MOST_LEAKED_OBJECTS:
			return "Runs leave objects behind. Free the nodes that you take out of the tree."
		return LASTING % "a loop that awaits a timer" if is_busy else ""
	return LASTING % changed


# Godot keeps every script that it has loaded, with its static variables and what it preloads.
# To know those as they were before any run, such scripts are loaded now.
func _load_lasting_resources() -> Array:
	var paths := _resource_paths("res://")
	var lasting := _cached(paths)
	var unloaded := paths.filter(func(path: String) -> bool:
		return path.get_extension() in MAY_HOLD_SCRIPTS and not ResourceLoader.has_cached(path))
	for path: String in unloaded.filter(_has_state):
		var _held := load(path)
		var arrived := unloaded.filter(ResourceLoader.has_cached)
		var loaded := _cached(arrived)
		if loaded.any(func(each: Resource) -> bool: return each is Script and Snapshot.is_broken(each)):
			# Out of the cache, they give the error again, but only in a run that uses them.
			for each: Resource in loaded:
				each.resource_path = ""
		else:
			lasting += loaded
			arrived.map(unloaded.erase)
	return lasting + _cached(paths)


func _resource_paths(folder: String) -> Array:
	var paths := []
	if not FileAccess.file_exists(folder + ".gdignore") and not folder.ends_with("/persona_control/"):
		for name in ResourceLoader.list_directory(folder):
			paths += _resource_paths(folder + name) if name.ends_with("/") else [folder + name]
	return paths


func _has_state(path: String) -> bool:
	# An export may have no source.
	if not FileAccess.file_exists(path) or path.get_extension() in ["scn", "res"]:
		return path.ends_with(".gd")
	var source := FileAccess.get_file_as_string(path)
	var has_script := path.ends_with(".gd") or "script/source" in source
	return has_script and ("static var" in source or "const" in source or "preload" in source)


# Gives those that Godot has in memory, and the built-in scripts of the scenes among them.
func _cached(paths: Array) -> Array:
	var resources := paths.filter(ResourceLoader.has_cached).map(ResourceLoader.get_cached_ref)
	for scene: PackedScene in resources.filter(is_instance_of.bind(PackedScene)):
		resources += scene.get(&"_bundled").variants.filter(func(part: Variant) -> bool:
			return part is Script and part.is_built_in())
	return resources


func _add_servers() -> void:
	for bus in AudioServer.bus_count:
		_snapshot.add_setting("a bus's volume", AudioServer.get_bus_volume_db.bind(bus),
			func(volume: float) -> void: AudioServer.set_bus_volume_db(bus, volume))
		_snapshot.add_setting("a bus's muting", AudioServer.is_bus_mute.bind(bus),
			func(is_mute: bool) -> void: AudioServer.set_bus_mute(bus, is_mute))
	_snapshot.add_setting("the locale", TranslationServer.get_locale, TranslationServer.set_locale)
	_snapshot.add_setting("the InputMap", InputMap.get_actions, func(kept: Array) -> void:
		for action in InputMap.get_actions():
			if action not in kept:
				InputMap.erase_action(action))


func _read_project_settings() -> Dictionary:
	var settings := {}
	for property in ProjectSettings.get_property_list():
		if ProjectSettings.has_setting(property.name):
			settings[property.name] = ProjectSettings.get_setting(property.name)
	return settings.duplicate(true)


# There are too many to compare after every run, so this waits for their signal.
func _restore_project_settings() -> String:
	if not _has_changed_project:
		return ""
	_has_changed_project = false
	var now := _read_project_settings()
	for name: String in now.merged(_project_settings):
		if [now.get(name)] != [_project_settings.get(name)]:
			ProjectSettings.set_setting(name, _project_settings.get(name))
	return "" if now == _project_settings else "a project setting"


# The run's scene is the current one, as the main scene is for a player.
func _on_child_entered(node: Node) -> void:
	if _had_scene and node == _tree.current_scene:
		scene_changed.emit()
	if not node.scene_file_path:
		# It may be a bot, which must outlive a change of scene that _play is about to make.
		_make_current.call_deferred(node)
	else:
		_make_current(node)


func _make_current(node: Variant) -> void:
	if is_instance_valid(node) and node.get_parent() == _tree.root and not _tree.current_scene:
		_tree.current_scene = node
		_had_scene = true


# A scene that is on its way in can only be replaced by another.
func _cancel_scene_change() -> void:
	var empty := Node.new()
	var scene := PackedScene.new()
	scene.pack(empty)
	empty.free()
	_tree.change_scene_to_packed(scene)


func _sweep() -> void:
	for node: Variant in _tree.root.get_children():
		if is_instance_valid(node) and node not in _autoloads:
			node.free()
	for tween in _tree.get_processed_tweens():
		tween.kill()
	for frame in _frame_listeners:
		Snapshot.rewire(frame, _frame_listeners[frame])
	_release_input()
	_tree.paused = false
	if _had_scene or Engine.get_physics_frames() > _first_tick:
		_worlds.reset()


func _on_input(event: InputEvent) -> void:
	_pressed.append(event)


func _release_input() -> void:
	Input.flush_buffered_events()
	for held: InputEvent in _pressed.duplicate():
		var release := held.duplicate()
		release.set(&"pressed", false)
		release.set(&"axis_value", 0.0)
		Input.parse_input_event(release)
	Input.flush_buffered_events()
	_pressed.clear()
	_tree.root.notification(Node.NOTIFICATION_VP_MOUSE_EXIT)
	if Input.is_anything_pressed():
		InputMap.get_actions().map(Input.action_release)


# Lets time pass with the autoloads at rest, until nothing is left to wait for. Gives whether a script
# was still at work in the end.
func _pass_time(most_steps: int) -> bool:
	var resting := _lasting_nodes.filter(is_instance_valid)
	var modes := resting.map(func(node: Node) -> int: return node.process_mode)
	for node: Node in resting:
		node.process_mode = Node.PROCESS_MODE_DISABLED
	var is_busy := false
	var time_scale := Engine.time_scale
	for _each in most_steps:
		Engine.time_scale = SECONDS_IN_A_LONG_TICK * Engine.physics_ticks_per_second
		await _tree.process_frame
		Engine.time_scale = time_scale
		var made := _objects_ever_made()
		await _tree.process_frame
		# That await and this count make one object each.
		is_busy = _objects_ever_made() - made > 2
		_objects_now = _count_objects()
		if not is_busy and _objects_now <= _objects:
			break
	await _leave_signal()
	for index in resting.size():
		if is_instance_valid(resting[index]):
			resting[index].process_mode = modes[index]
	return is_busy


# Waits until every listener of the signal in hand has been called.
func _leave_signal() -> void:
	_deferred.emit.call_deferred()
	await _deferred


func _count_objects() -> int:
	return int(Performance.get_monitor(Performance.OBJECT_COUNT))


# Above its lowest 24 bits, an instance id counts up with each new object. Every await makes one.
func _objects_ever_made() -> int:
	return RefCounted.new().get_instance_id() >> 24
