extends RefCounted
## Reads a job on each line of standard input, has it played, and prints its answer.

const Job := preload("../job.gd")
const FastClock := preload("fast_clock.gd")
const FreshStart := preload("fresh_start.gd")
const Genes := preload("genes.gd")
const Json := preload("json.gd")
const ScriptErrors := preload("script_errors.gd")
const Settings := preload("settings.gd")
const Shipped := preload("shipped.gd")

const PIECE_BYTES := 65_536
const NO_OUTCOME := "_play() must give a Dictionary with the run's value, and gave nothing."
const PATIENCE_SECONDS := 3600.0
const ABANDONED := "The run did not end after a change of scene. If _play awaits the old scene, use job.until."
const NOT_IMPORTED := "The project has not been imported. Run `godot --headless --import` in its folder."

var _tree: SceneTree
var _errors := ScriptErrors.new(_on_script_error, _on_unimported)
var _clock := FastClock.new()
var _start: FreshStart
var _job_id: String
# The outcome of the job in hand, once its run has ended.
var _outcome: Dictionary
# What went wrong before the first job, which then fails with it.
var _early_error: String
var _patience: float
var _may_need_import := false
var _has_ended := false


func _init(tree: SceneTree) -> void:
	_tree = tree


func serve(play: Callable) -> void:
	_tree.root.tree_exiting.connect(_on_quit)
	var spec := Shipped.new(Settings.from_project("spec_path"), "")
	var knobs := Shipped.read("res://knobs.json")
	for problem in spec.problems:
		push_warning("Persona Control: " + problem)
	var is_watched := DisplayServer.get_name() != "headless"
	_start = FreshStart.new(_tree)
	_start.scene_changed.connect(_on_scene_changed)
	await _clock.start(_tree, is_watched)
	var broken := await _start.remember()
	if broken and not _early_error:
		_early_error = "%s does not compile. %s" % [broken, NOT_IMPORTED if _may_need_import else ""]
	while not _has_ended:
		var order := _read_order()
		if order.is_empty():
			_end(0)
			return
		var job := _job_of(order, spec.own_spec, knobs)
		_job_id = order.job_id
		_patience = maxf(PATIENCE_SECONDS, 2.0 * job.max_ticks / 60)
		if _early_error:
			_fail(_early_error)
			return
		_start.begin_run(job.run_seed)
		var outcome: Dictionary = await play.call(job)
		if outcome.is_empty():
			# Before Godot 4.5, this is the only sign of a script error.
			_fail(NO_OUTCOME)
			return
		# A copy, since the game's own dictionary may be about to be put back.
		_outcome = outcome.duplicate(true).merged({"capped": job.capped})
		# A window would freeze while it waited for the next job.
		if is_watched:
			_end(0)
			return
		var leak := await _start.put_back()
		if leak:
			_end(0, leak)
		_answer({})


func _job_of(order: Dictionary, spec: Dictionary, knobs: Dictionary) -> Job:
	var job := Job.new()
	job.genome = Genes.typed(spec, order.genome)
	job.knobs = Genes.typed_knobs(knobs, order.get("knobs", {}))
	job.opponent = Genes.typed_opponent(spec, order.get("opponent", {}))
	job.seat = int(order.get("seat", 0))
	job.role = order.role
	job.skill = order.skill
	job.run_seed = int(order.seed)
	job.max_ticks = int(order.get("max_ticks", 0))
	return job


func _answer(more: Dictionary) -> void:
	if _job_id:
		print(Json.encode(_outcome.merged(more, true).merged({"job_id": _job_id}, true)))
	_job_id = ""
	_outcome = {}


# The game may be in any state, even in a loop that never ends, so the learner is told to restart it.
func _end(exit_code: int, reason := "") -> void:
	_has_ended = true
	_answer({"restart": true, "restart_reason": reason} if reason else {"restart": true})
	_tree.quit(exit_code)


func _fail(message: String) -> void:
	if _outcome:
		_end(0, "What a run left behind gave an error: %s. Stop that when the run ends." % message)
	elif _job_id:
		_outcome = {"error": message}
		_end(1)


# Godot gives no sign that _play awaits a node which has been freed. So the run gets an hour of game
# time, which passes in seconds, or more if its tick limit is long.
func _on_scene_changed() -> void:
	if _job_id and not _outcome:
		_tree.create_timer(_patience).timeout.connect(_on_overdue.bind(_job_id))


func _on_overdue(job_id: String) -> void:
	if job_id == _job_id and not _outcome:
		_fail(ABANDONED)


func _on_script_error(message: String) -> void:
	# Until the import, Godot knows no class_name.
	if ("Could not find" in message or "not declared" in message) and not _was_ever_imported():
		_may_need_import = true
	_fail(message + ". " + NOT_IMPORTED if _may_need_import else message)


# Godot would play on without the asset, and give a score that looks sound.
func _on_unimported(message: String) -> void:
	if "imported" in message or not _was_ever_imported():
		_early_error = NOT_IMPORTED + " " + message
		_fail(_early_error)


func _on_quit() -> void:
	if _outcome:
		_answer({"restart": true, "restart_reason": "The game quits after a run. Leave that out for bots."})
	_job_id = ""
	_errors.stop()
	# Its snapshot refers to this object, so neither would ever be freed.
	_start = null


func _was_ever_imported() -> bool:
	return FileAccess.file_exists("res://.godot/global_script_class_cache.cfg")


# A long line comes in pieces. At the end of the input this gives nothing.
func _read_order() -> Dictionary:
	var line := ""
	var order := {}
	while order.is_empty():
		var piece := OS.read_string_from_stdin(PIECE_BYTES)
		if piece.is_empty():
			break
		line += piece
		order = Json.parse_object(line)
	return order
