extends Node

signal scored

var score := 0
var health := 3:
	set(value):
		health = value
		hurts += 1
var hurts := 0
var seconds := 0.0
var bag := {"items": [1], "bytes": PackedByteArray([1])}
var level: Node
var level_name: String:
	get:
		return level.name
var dice := RandomNumberGenerator.new()
var clock := Timer.new()
var area := Area2D.new()
var spare := Node2D.new()
var config := ConfigFile.new()
var started := 0
var volume := 0.0


func _ready():
	clock.name = "Clock"
	add_child(clock)
	clock.start(100)
	area.add_child(CollisionShape2D.new())
	area.get_child(0).shape = CircleShape2D.new()
	area.position.x = 1000
	add_child(area)
	create_tween().tween_property(self, "volume", 1.0, 0.2)
	await get_tree().create_timer(0.1).timeout
	started += 1


func _exit_tree():
	if is_instance_valid(spare):
		spare.free()


func _process(delta):
	seconds += delta


func score_later(ignores_time_scale):
	await get_tree().create_timer(0.5, true, false, ignores_time_scale).timeout
	score += 1


func score_each_frame():
	while true:
		await get_tree().process_frame
		score += 1


func score_each_second():
	while true:
		await get_tree().create_timer(1).timeout
		get_tree().call_group("mobs", "hurt")
