extends RefCounted
## Gives each run new 2D and 3D worlds. In a used one, bodies meet in an order that depends on
## earlier runs. The gravity and damping that an autoload has set are carried over.

const PARAMETERS: Array[String] = ["GRAVITY", "GRAVITY_VECTOR", "LINEAR_DAMP", "ANGULAR_DAMP"]

var _root: Window
var _may_renew: bool
var _world_3d: World3D
# Each is [a physics server, the root's property that has its world, a parameter, its value].
var _parameters: Array[Array]


## A game that keeps hold of a world must keep that world.
func _init(root: Window, may_renew: bool) -> void:
	_root = root
	_may_renew = may_renew
	_world_3d = root.world_3d.duplicate()
	_remember(PhysicsServer2D, &"world_2d", World2D.new())
	_remember(PhysicsServer3D, &"world_3d", World3D.new())
	reset()


func reset() -> void:
	PhysicsServer2D.set_active(true)
	PhysicsServer3D.set_active(true)
	if _may_renew:
		_root.world_2d = World2D.new()
		# The old world must outlive the change.
		var _old := _root.world_3d
		_root.world_3d = _world_3d.duplicate()
	for each in _parameters:
		each[0].area_set_param(_root.get(each[1]).space, each[2], each[3])


# A world makes its space when that is first used, and an empty space still costs time in each tick.
func _remember(server: Object, world: StringName, new_world: Resource) -> void:
	for name in PARAMETERS:
		var parameter := ClassDB.class_get_integer_constant(server.get_class(), "AREA_PARAM_" + name)
		var value: Variant = server.area_get_param(_root.get(world).space, parameter)
		if not _may_renew or value != server.area_get_param(new_world.space, parameter):
			_parameters.append([server, world, parameter, value])
