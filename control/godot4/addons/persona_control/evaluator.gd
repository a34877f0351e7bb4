class_name PersonaEvaluator
extends SceneTree
## Plays the runs of [code]personactl evolve[/code]. Extend it, and fill in [method _play].
##
## [codeblock]
## extends "res://addons/persona_control/evaluator.gd"
##
## func _play(job: Job) -> Dictionary:
##     var game: Node = load("res://game.tscn").instantiate()
##     game.job = job
##     root.add_child(game)
##     return {"value": await game.ended}
## [/codeblock]
## Start it with [code]godot --headless --fixed-fps 60 -s evaluator.gd[/code]. It reads a job on
## each line of standard input, and steps the game as fast as the machine can.

## [PersonaJob], under a name that works before the editor has opened the project.
const Job := preload("job.gd")

const _FastClock := preload("internal/fast_clock.gd")
const _Genes := preload("internal/genes.gd")
const _Json := preload("internal/json.gd")
const _ScriptErrors := preload("internal/script_errors.gd")
const _Settings := preload("internal/settings.gd")
const _Shipped := preload("internal/shipped.gd")

const _NEWLINE := 10
const _NO_OUTCOME := "_play() must give a Dictionary with the run's value, and gave nothing."

var _job_id: String
var _has_failed := false


## Plays one run, and gives its outcome, as for [method PersonaRun.finish]. It may await.
## The global random generator has been seeded, and the nodes that it adds to [member root] are
## freed afterwards. Give [code]{"error": "why"}[/code] for a run that must not count.
func _play(_job: Job) -> Dictionary:
	return {"error": "The evaluator must have a method _play(job)."}


func _initialize() -> void:
	# The learner posts these runs, so the game's own client must not.
	for node in root.get_children():
		if node.name == &"Personas":
			node.set(&"enabled", false)
	_serve()


func _serve() -> void:
	var errors := _ScriptErrors.new(_fail)
	var spec := _Shipped.new(_Settings.from_project("spec_path"), "")
	var knobs := _Shipped.read("res://knobs.json")
	for problem in spec.problems:
		push_warning("Persona Control: " + problem)
	await _FastClock.new().start(self)
	while not _has_failed:
		var order := _Json.parse_object(_read_line())
		if order.is_empty():
			break
		await _play_order(order, spec.own_spec, knobs)
	errors.stop()
	quit(1 if _has_failed else 0)


func _play_order(order: Dictionary, spec: Dictionary, knobs: Dictionary) -> void:
	var job := Job.new()
	job.genome = _Genes.typed(spec, order.genome)
	job.knobs = _Genes.typed_knobs(knobs, order.get("knobs", {}))
	job.opponent = _Genes.typed_opponent(spec, order.get("opponent", {}))
	job.seat = int(order.get("seat", 0))
	job.role = order.role
	job.skill = order.skill
	job.run_seed = int(order.seed)
	job.max_ticks = int(order.get("max_ticks", 0))
	var lasting := root.get_children()
	_job_id = order.job_id
	seed(job.run_seed)
	@warning_ignore("redundant_await")
	var outcome: Dictionary = await _play(job)
	if outcome.is_empty():
		# Before Godot 4.5, this is the only sign of a script error. The learner shows the log.
		printerr(_NO_OUTCOME)
		_has_failed = true
		return
	_answer(outcome)

	for node in root.get_children():
		if node not in lasting:
			node.queue_free()
	paused = false
	# Every run starts at the same point of a frame, with the last one's nodes gone.
	await process_frame
	await process_frame


func _answer(outcome: Dictionary) -> void:
	if _job_id:
		print(_Json.encode(outcome.merged({"job_id": _job_id}, true)))
		_job_id = ""


# The game may be left in any state, even in a loop that never ends, so the learner restarts it.
func _fail(message: String) -> void:
	if _job_id:
		_has_failed = true
		_answer({"error": message, "restart": true})
		quit(1)


# Byte by byte, since on a pipe Godot's other calls wait for a full buffer or cut a long line.
func _read_line() -> String:
	var line := PackedByteArray()
	var byte := OS.read_buffer_from_stdin(1)
	while not byte.is_empty() and byte[0] != _NEWLINE:
		line.append_array(byte)
		byte = OS.read_buffer_from_stdin(1)
	return line.get_string_from_utf8()
