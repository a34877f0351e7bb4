extends Node
# A game's link to Persona Control. No trouble stops the game, and no call waits for the network: yield on the
# "completed" of start_run(), refresh(), find_genome(), flush() and close().

signal run_started(run)
# Each run's last verdict, also for results that an earlier process queued.
signal verdict_reached(verdict)
signal archive_refreshed
signal enabled_changed
# Something that loses nothing, such as a dead network or a refused key.
signal trouble(code, message)
signal _ticked

const Api := preload("api.gd")
const Device := preload("device.gd")
const Fallback := preload("fallback.gd")
const Run := preload("run.gd")
const RunKeeper := preload("run_keeper.gd")
const Settings := preload("settings.gd")

# Each starts from Project Settings. All but `enabled` are read once, on the first frame or the first call.
var enabled: bool setget set_enabled
var url: String
var key: String
var archive: String
var finder: String
var worker: String
var build: String
var patch_id: String
var max_ticks: int
var spec_path: String
var bundle_path: String
var folder: String
var queue_limit: int
var claim: bool
var lease_s: int
var timeout_ms: int
var picker: Dictionary

# The run that started last, for a panel that appears in the middle of it.
var latest_run: Run

var _keeper := RunKeeper.new()
var _fallback: Fallback
var _unknown_cells := []
var _device: Device
var _bad_setting := ""


func _init() -> void:
	pause_mode = PAUSE_MODE_PROCESS
	for setting in Settings.DEFAULTS:
		set(setting, Settings.from_project(setting))
	_keeper.connect("verdict_reached", self, "_on_verdict")
	add_child(_keeper)


func _process(_delta: float) -> void:
	_open()
	emit_signal("_ticked")


# Switching off abandons the requests under way and cancels the learning runs. Waiting results stay on disk.
func set_enabled(value: bool) -> void:
	var is_change := enabled != value
	enabled = value
	if _device:
		_device.api.enabled = value
		if not value:
			for run in _keeper.learning_runs():
				run.cancel(Api.SWITCHED_OFF)
	if is_change:
		emit_signal("enabled_changed")


# Whether a learning run is being played, for the game's telemetry to look at.
func is_learning() -> bool:
	return not _keeper.learning_runs().empty()


# How many results wait for the Worker.
func queued() -> int:
	_open()
	return _device.outbox.queue.size() if _device else 0


# {epoch, spec, max_ticks, elites, candidates, pinned} as last seen, or {}.
func archive_view() -> Dictionary:
	return _view().duplicate(true)


# The genome to play in a cell: its elite as last seen, else the bundle's bot, else the default genome.
func genome_for(cell: String) -> Dictionary:
	var view := _view()
	if not _fallback.may_have(view, cell) and not cell in _unknown_cells:
		_unknown_cells.append(cell)
		_on_trouble("invalid", '"%s" is not a known cell, so it plays the default genome.' % cell)
	return _fallback.best_known(view, cell).genome


# The genome with that hash, from the archive as last seen or else from the Worker. {} if neither has it.
func find_genome(genome_hash: String) -> Dictionary:
	yield(self, "_ticked")
	return yield(_device.find_genome(genome_hash.to_lower()), "completed") if _device else {}


# Reads the live archive. It gives whether that worked.
func refresh() -> bool:
	yield(self, "_ticked")
	return _device != null and yield(_device.refresh(), "completed").empty()


# Claims a job. Offline it picks one from the cached archive, and failing that gives a run that only plays.
func start_run() -> Run:
	yield(self, "_ticked")
	var plan := {"reason": _bad_setting if _bad_setting else Api.SWITCHED_OFF}
	if _device:
		plan = yield(_device.next_plan(), "completed")
	if "reason" in plan:
		plan = _fallback.plan(_view(), plan.reason)
		if max_ticks > 0:
			plan.max_ticks = max_ticks
	var run := _keeper.start(plan)
	latest_run = run
	emit_signal("run_started", run)
	return run


# Sends the queue now, unless the Worker has asked for quiet. It gives how many results still wait.
func flush() -> int:
	yield(self, "_ticked")
	if _device:
		yield(_device.outbox.flush(), "completed")
	return queued()


# Before quitting: hands back the jobs being played, tries the queue once more, and switches off.
func close() -> void:
	for run in _keeper.learning_runs():
		yield(run.cancel("The client closed."), "completed")
	yield(flush(), "completed")
	set_enabled(false)


func _view() -> Dictionary:
	_open()
	return _device.memory.view if _device else {}


func _open() -> void:
	if not _fallback:
		_fallback = Fallback.new(spec_path, bundle_path)
		for problem in _fallback.problems:
			_on_trouble("invalid", problem)
	if not enabled or _device or _bad_setting:
		return
	var settings := {}
	for setting in Settings.DEFAULTS:
		settings[setting] = get(setting)
	_bad_setting = Settings.problem_with(settings)
	if _bad_setting:
		_on_trouble("invalid", _bad_setting)
		return
	_device = Device.new(settings.duplicate(true))
	for part in [_device, _device.memory, _device.outbox, _device.outbox.queue]:
		part.connect("trouble", self, "_on_trouble")
	_device.connect("archive_refreshed", self, "emit_signal", ["archive_refreshed"])
	_device.outbox.connect("delivered", _keeper, "on_delivered")
	_keeper.device = _device
	add_child(_device)
	_device.memory.open()


func _on_verdict(verdict: Dictionary) -> void:
	if verdict.status == "dropped":
		push_warning("Persona Control dropped a result: " + verdict.reason)
	emit_signal("verdict_reached", verdict)


func _on_trouble(code: String, message: String) -> void:
	if get_signal_connection_list("trouble").empty():
		push_warning("Persona Control: " + message)
	emit_signal("trouble", code, message)
