extends "res://addons/persona_control/dice.gd"
# Dice that give the draws of a TypeScript generator.

var draws: Array


func uniform() -> float:
	return draws.pop_front()
