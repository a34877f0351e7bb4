extends Reference
# The client's own random numbers, so that the game's seeded ones are left as they were.

const SEED_RANGE := 1 << 31

var _generator := RandomNumberGenerator.new()
var _ids := 0


func _init() -> void:
	# randomize() reads only the time since launch, on which two devices can agree.
	_generator.seed = ("0x" + unique_id().left(7)).hex_to_int() << 28 | ("0x" + unique_id().left(7)).hex_to_int()


func unique_id() -> String:
	_ids += 1
	var moment := [OS.get_system_time_msecs(), OS.get_ticks_usec(), OS.get_process_id(), get_instance_id(), _ids]
	return str(moment).sha256_text().left(24)


# Below 1, which randf() is not.
func uniform() -> float:
	return _generator.randi() / 4294967296.0


func below(count: int) -> int:
	return int(uniform() * count)


func pick(items: Array):
	return items[below(items.size())]


# `count` different whole numbers below `size`, or all of them.
func sample(size: int, count: int) -> Array:
	var left := range(size)
	var drawn := []
	while drawn.size() < count and not left.empty():
		drawn.append(pick(left))
		left.erase(drawn.back())
	return drawn


func gaussian() -> float:
	return sqrt(-2.0 * log(1.0 - uniform())) * cos(TAU * uniform())
