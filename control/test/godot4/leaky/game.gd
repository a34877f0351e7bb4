extends Node

signal ended(score)

const SHAPE = preload("shape.tres")

static var plays := 0

var ticks := 0
var at_tenth_tick: Callable


func _physics_process(_delta):
	ticks += 1
	if ticks == 10:
		at_tenth_tick.call()
