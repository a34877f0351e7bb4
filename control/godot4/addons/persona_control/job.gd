class_name PersonaJob
extends RefCounted
## What a game needs to play one run.
##
## An evaluator is given one of these, and a device gets a [PersonaRun], which is one too.
## So the same scene can serve both.

signal _stopped

## The bot, as [code]{v, genes, weapon_pref}[/code]. Changing it does not change what is posted.
var genome: Dictionary
## Each gene by its name: a [float], an [int], a [bool], or the [String] of a choice.
var genes: Dictionary:
	get:
		return genome.genes
## The style that this run aims at. The bot need not know it.
var role: String
## The handicap to give the bot.
var skill: String
## The role and the skill, as [code]role:skill[/code].
var cell: String:
	get:
		return "%s:%s" % [role, skill]
## Seed all of the game's chance with this.
var run_seed: int
## The tick limit, or 0 for none. [method until] and [method reached_limit] keep it.
var max_ticks: int
## Whether the tick limit has ended the run. The outcome then says so by itself.
var capped: bool
## The game's settings that this run changes, each with its type in [code]knobs.json[/code].
## Most runs change none, so give today's value as the default: [code]knobs.get("lives", 3)[/code].
var knobs: Dictionary
## In a game of two sides, the other bot, as [code]{genome, genes, role, skill}[/code]. Else empty.
var opponent: Dictionary
## In a game of two sides, 0 if this bot moves first or plays the first side, and else 1.
var seat: int


## For a game that counts its own ticks or turns: gives whether the run must stop now.
func reached_limit(ticks: int) -> bool:
	capped = max_ticks > 0 and ticks >= max_ticks
	return capped


## Waits until [param ended] is emitted, its object is freed or the tick limit is reached, and gives
## the number of physics ticks that were played.
func until(ended: Signal) -> int:
	var tree := Engine.get_main_loop() as SceneTree
	var first := Engine.get_physics_frames()
	# This runs as a tick begins, so that tick has not been played.
	var check := func() -> void:
		if not ended.get_object() or reached_limit(Engine.get_physics_frames() - first - 1):
			_stopped.emit()
	tree.physics_frame.connect(check)
	_stop_at(ended)
	await _stopped
	tree.physics_frame.disconnect(check)
	return max_ticks if capped else Engine.get_physics_frames() - first - int(not ended.get_object())


# Unlike a connection, an await takes a signal with any number of arguments.
func _stop_at(ended: Signal) -> void:
	await ended
	_stopped.emit()
