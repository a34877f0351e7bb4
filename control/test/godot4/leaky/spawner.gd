extends RefCounted


func grow():
	var mob = preload("mob.tscn").instantiate()
	var shape = mob.shape
	mob.free()
	shape.radius += 1
	return shape.radius
