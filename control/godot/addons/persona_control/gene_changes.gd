extends Reference

const Breeding := preload("breeding.gd")


# Up to `count` of {name, before, after}, the largest share of its range first. Ties keep the spec's order.
static func largest(spec: Dictionary, parent: Dictionary, child: Dictionary, count: int) -> Array:
	var changes := []
	for axis in Breeding.axes_of(spec):
		var before: float = parent[axis.group].get(axis.name, axis.default)
		var after: float = child[axis.group].get(axis.name, axis.default)
		var moved := _steps_between(before, after)
		var span := _steps_between(axis.low, axis.high)
		if moved == 0.0:
			continue
		# A parent from an earlier epoch may differ on a gene that this one holds fixed.
		var share := moved / span if span > 0.0 else INF
		# Godot's sort is not stable.
		var place := changes.size()
		while place > 0 and changes[place - 1].share < share:
			place -= 1
		changes.insert(place, {"name": axis.name, "before": before, "after": after, "share": share})
		if changes.size() > count:
			changes.pop_back()
	return changes


# In whole steps of 0.001, so that equal shares are exactly equal.
static func _steps_between(first: float, second: float) -> float:
	return round(abs(second - first) * 1000.0)
