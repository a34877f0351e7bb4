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
## each line of standard input, and steps the game as fast as the machine can. Without
## [code]--headless[/code] it plays in a window, at normal speed.

## [PersonaJob], under a name that works before the editor has opened the project.
const Job := preload("job.gd")

const _JobServer := preload("internal/job_server.gd")

# It is made this early to hear of errors in the autoloads.
var _job_server := _JobServer.new(self)


## Plays one run, and gives its outcome, as for [method PersonaRun.finish]. It may await.
## The global random generator has been seeded, and the first scene that it adds to [member root]
## becomes [member current_scene]. Whatever the run changes is put back afterwards, this script's
## variables included. Give [code]{"error": "why"}[/code] for a run that must not count.
func _play(_job: Job) -> Dictionary:
	return {"error": "The evaluator must have a method _play(job)."}


func _initialize() -> void:
	# An exported game has loaded its main scene by now, but has not started it.
	unload_current_scene()
	# The learner posts these runs, so the game's own client must not.
	for node in root.get_children():
		if node.name == &"Personas":
			node.set(&"enabled", false)
	_job_server.serve(_play)
