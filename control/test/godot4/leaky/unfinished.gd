extends Node


func _ready():
	unfinished()
