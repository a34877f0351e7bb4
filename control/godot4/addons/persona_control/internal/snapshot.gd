extends RefCounted
## Remembers objects with all that they lead to, and puts them back in place.

# These only look or sound, and are slow to read.
const IGNORED: Array[String] = ["Texture", "Material", "Mesh", "Shader", "Font", "Theme", "AudioStream"]
const WORLDS: Array[String] = ["World2D", "World3D", "PhysicsDirectSpaceState2D", "PhysicsDirectSpaceState3D"]
const UNWATCHED: Array[String] = ["script", "resource_name", "resource_local_to_scene", "world_3d"]
# Of the main window's hundred properties and signals, these can bear on play.
const ROOT_PROPERTIES: Array[StringName] = [
	&"size", &"content_scale_size", &"content_scale_mode", &"content_scale_aspect", &"content_scale_factor",
	&"canvas_transform", &"process_mode", &"physics_object_picking", &"gui_disable_input"
]
const ROOT_SIGNALS: Array[StringName] = [&"size_changed", &"child_entered_tree", &"child_exiting_tree"]
const PACKED := TYPE_PACKED_BYTE_ARRAY

## The random generators that it came across.
var generators: Array[RandomNumberGenerator]
## Whether a variable or a navigation node refers to a world, or an RID may.
var holds_world := false
## The path of a script that it came across and that does not compile.
var broken_script: String

var _addon: String = (get_script() as Script).resource_path.get_base_dir().get_base_dir()
# For each object, the label of the one that led to it.
var _seen: Dictionary[int, String]
var _holder: String
var _unvisited: Array[Object]
# Each is [label, object, the names of its properties, their values, its signals, their connections].
var _objects: Array[Array]
# Each is [an array or a dictionary, a shallow copy of it].
var _containers: Array[Array]
# Each is [label, a getter, a setter, the value].
var _settings: Array[Array]


func add(value: Variant) -> void:
	_reach(value, [])
	while _unvisited:
		_visit(_unvisited.pop_back())


## For state that is no property.
func add_setting(label: String, read: Callable, write: Callable) -> void:
	_settings.append([label, read, write, read.call()])


## Gives the name of something that had changed, or nothing. A setter may change other things, so
## all is back only when this gives nothing.
func restore() -> String:
	for entry in _objects:
		if not is_instance_valid(entry[1]):
			return entry[0]
	var changed := ""
	for setting in _settings:
		if setting[1].call() != setting[3]:
			setting[2].call(setting[3])
			changed = setting[0]
	for pair in _containers:
		if typeof(pair[0]) < PACKED:
			pair[0].assign(pair[1])
		elif pair[0] != pair[1]:
			pair[0].clear()
			pair[0].append_array(pair[1])
	for entry in _objects:
		var object: Object = entry[1]
		var names: Array = entry[2]
		if entry[4] and entry[4].map(object.get_signal_connection_list) != entry[5]:
			for index: int in entry[4].size():
				if rewire(Signal(object, entry[4][index]), entry[5][index]):
					changed = "what awaits or listens to the signal %s" % entry[4][index]
		if names.map(object.get) != entry[3]:
			for index in names.size():
				# In arrays, values of any two types can be compared, and NAN equals itself.
				if [object.get(names[index])] != [entry[3][index]]:
					object.set(names[index], entry[3][index])
					changed = "%s of %s" % [names[index], entry[0]]
	return changed


## Gives a signal these connections, which also ends the coroutines that have come to await it.
## Gives whether it had others.
static func rewire(emitted: Signal, connections: Array) -> bool:
	var has_changed := false
	for connection: Dictionary in emitted.get_connections():
		if connection not in connections:
			emitted.disconnect(connection.callable)
			has_changed = true
	for connection: Dictionary in connections:
		var callable: Callable = connection.callable
		if callable.is_valid() and not emitted.is_connected(callable):
			has_changed = true
			# A coroutine that has gone on cannot be wound back.
			if not callable.get_object().is_class("GDScriptFunctionState"):
				emitted.connect(callable, connection.flags)
	return has_changed


static func is_broken(script: Script) -> bool:
	return not script.can_instantiate() and not script.is_abstract()


func _reach_each(values: Array, parents := []) -> void:
	for value: Variant in values:
		_reach(value, parents)


# The parents are the containers that hold this value, one of which it may be itself.
func _reach(value: Variant, parents: Array) -> void:
	if typeof(value) == TYPE_OBJECT:
		if is_instance_valid(value) and value.get_instance_id() not in _seen:
			_seen[value.get_instance_id()] = _holder
			_unvisited.append(value)
	elif value is RID and value.is_valid():
		holds_world = true
	elif typeof(value) >= PACKED:
		_containers.append([value, value.duplicate()])
	elif (value is Array or value is Dictionary) and not parents.any(is_same.bind(value)):
		_reach_each(value if value is Array else value.keys() + value.values(), parents + [value])
		if not value.is_read_only():
			_containers.append([value, value.duplicate()])


func _visit(object: Object) -> void:
	var script: Script = object if object is Script else object.get_script()
	if IGNORED.any(object.is_class) or (script and script.resource_path.begins_with(_addon)):
		return
	if WORLDS.any(object.is_class):
		holds_world = true
		return
	if object is PackedScene:
		_holder = object.resource_path
		_reach_each(object.get(&"_bundled").variants)
		return
	if object is RandomNumberGenerator:
		generators.append(object)
		return
	var label: String = script.resource_path if script and script.resource_path else object.get_class()
	if object is Node and object.is_inside_tree():
		label = str(object.get_path())
	elif object is not Script and _seen[object.get_instance_id()]:
		label += " in " + _seen[object.get_instance_id()]
	_holder = label
	var usage := PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_STORAGE
	if object is Script:
		usage = PROPERTY_USAGE_SCRIPT_VARIABLE
		if is_broken(script):
			broken_script = script.resource_path
		_reach_each(script.get_script_constant_map().values() + [script.get_base_script()])
	elif object is Node:
		_add_node(label, object)
	elif object is ConfigFile:
		add_setting(label, object.encode_to_text, _set_config.bind(object))
	_reach(script, [])
	var names := []
	for property in object.get_property_list():
		# A variable with a getter and no setter is worked out from others.
		var is_derived: bool = object.has_method("@%s_getter" % property.name)
		is_derived = is_derived and not object.has_method("@%s_setter" % property.name)
		if property.usage & usage and not is_derived and property.name not in UNWATCHED:
			names.append(StringName(property.name))
	var is_root: bool = object == (Engine.get_main_loop() as SceneTree).root
	if is_root:
		names = ROOT_PROPERTIES
	var values := names.map(object.get)
	_reach_each(values)
	# A game may have thousands of resources, so of those only the script's own signals are watched.
	var listed := object.get_signal_list()
	if object is RefCounted:
		listed = []
		if script and object is not Script:
			listed = script.get_script_signal_list()
	else:
		add_setting("the metadata of " + label, object.get_meta_list, _keep_metadata.bind(object))
	var signals := listed.map(func(each: Dictionary) -> StringName: return each.name)
	if is_root:
		signals = ROOT_SIGNALS
	_objects.append([label, object, names, values, signals, signals.map(object.get_signal_connection_list)])


func _keep_metadata(kept: Array, object: Object) -> void:
	for name in object.get_meta_list():
		if name not in kept:
			object.remove_meta(name)


func _add_node(label: String, node: Node) -> void:
	_reach_each(node.get_children())
	add_setting("the children of " + label, node.get_children, _set_children.bind(node))
	add_setting("the groups of " + label, _groups_of.bind(node), _set_groups.bind(node))
	add_setting("the _process of " + label, node.is_processing, node.set_process)
	add_setting("the _physics_process of " + label, node.is_physics_processing, node.set_physics_process)
	# These would stay on the old world's map.
	if node.is_inside_tree() and node.get_class().begins_with("Navigation"):
		holds_world = true
	elif node is Timer:
		add_setting("the timer " + label, node.get_time_left, _set_time_left.bind(node))
	elif node is AnimationPlayer:
		add_setting("the animation of " + label, _animation_of.bind(node), _set_animation.bind(node))


func _set_children(children: Array, node: Node) -> void:
	for child in node.get_children():
		if child not in children:
			child.free()
	for child: Node in children:
		if not child.get_parent():
			node.add_child(child)
		child.reparent(node)
		node.move_child(child, -1)


# Godot has a group of its own for each canvas, and each new world brings a new one.
func _groups_of(node: Node) -> Array:
	return node.get_groups().filter(func(group: StringName) -> bool: return not group.begins_with("_root_canvas"))


func _set_groups(groups: Array, node: Node) -> void:
	_groups_of(node).map(node.remove_from_group)
	groups.map(node.add_to_group)


func _set_config(text: String, config: ConfigFile) -> void:
	config.clear()
	config.parse(text)


func _set_time_left(seconds: float, timer: Timer) -> void:
	timer.stop()
	if seconds > 0:
		timer.start(seconds)


func _animation_of(player: AnimationPlayer) -> Array:
	return [player.current_animation, player.current_animation_position] if player.is_playing() else []


func _set_animation(playing: Array, player: AnimationPlayer) -> void:
	player.stop(true)
	if playing:
		player.play(playing[0])
		player.seek(playing[1])
