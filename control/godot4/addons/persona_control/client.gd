class_name PersonaClient
extends Node
## A game's link to Persona Control. The plugin adds it as the autoload Personas.
##
## No trouble stops the game, and no call holds up a frame for the network.
## [codeblock]
## var run := await Personas.start_run()
## var score := await play(run.genes, run.skill, run.run_seed)
## print(await run.finish({"value": score}))
## [/codeblock]
## Each setting starts from Project Settings. All but [member enabled] are read once, on the first
## frame or the first call, so the main scene can set them in its [code]_ready[/code].

## Emitted when a run is ready to play.
signal run_started(run: Run)
## Emitted with each run's last verdict, also for results that an earlier start of the game queued.
signal verdict_reached(verdict: Verdict)
## Emitted when the live archive has been read.
signal archive_refreshed
## Emitted when [member enabled] changes.
signal enabled_changed
## Emitted when something failed and nothing was lost, such as a dead network or a refused key.
## With nothing connected, it is printed as a warning.
signal trouble(code: String, message: String)

const Run := preload("run.gd")
const Verdict := preload("verdict.gd")
const Api := preload("internal/api.gd")
const Device := preload("internal/device.gd")
const RunKeeper := preload("internal/run_keeper.gd")
const Settings := preload("internal/settings.gd")
const Shipped := preload("internal/shipped.gd")

const FLUSH_SETTING := "application/run/flush_stdout_on_print"

## Off, it makes no request and writes no file. Switching off cancels the learning runs.
var enabled: bool:
	set = _set_enabled
## The Worker's address. Without it, a game started from the editor uses the
## [code]personactl serve[/code] of its own folder.
var url: String
## It ships with the game, so make it a learn key.
var key: String
## Which of the Worker's archives to learn in.
var archive: String
## The kind of device. By default the platform if the spec lists it, and else soak.
var finder: String
## This device's name. By default a random one, which is stored.
var worker: String
## The game's build, which an epoch may demand.
var build: String
## The game's patch, which an epoch may demand.
var patch_id: String
## The tick limit that the game keeps by itself, or 0 if it obeys [member PersonaJob.max_ticks].
## In an epoch with another limit, runs only play.
var max_ticks: int
## The spec to go by until the archive has been seen.
var spec_path: String
## What [code]personactl export --bundle[/code] wrote, to play until the archive has been seen.
var bundle_path: String
## The evaluator that this build runs in place of its main scene, when it is started with
## [code]-- --evaluate[/code]. Only Project Settings can set it. Leave it empty for players.
var evaluator_path: String
## Where waiting results and the cached archive are kept.
var folder: String
## Beyond this many waiting results, the oldest are dropped.
var queue_limit: int
## Off, the device picks its own runs even when it is online.
var claim: bool
## Whether this device plays the genome that someone has pinned to watch.
var pins: bool
## How long a job is leased for. The lease is renewed while the run is played.
var lease_s: int
## How long each request may take.
var timeout_ms: int

## The run that started last, or null.
var latest_run: Run

var _keeper := RunKeeper.new()
var _shipped: Shipped
var _device: Device
var _bad_setting: String
var _unknown_cells: Array[String]


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	for setting: String in Settings.DEFAULTS:
		set(setting, Settings.from_project(setting))
	_keeper.verdict_reached.connect(_on_verdict)
	add_child(_keeper)
	if "--evaluate" in OS.get_cmdline_user_args():
		_become_evaluator(Engine.get_main_loop() as SceneTree)


func _process(_delta: float) -> void:
	_open()
	set_process(false)


## Gives a run, always. It is a leased job, else one picked from the cached archive, else one
## that only plays.
func start_run() -> Run:
	await get_tree().process_frame
	_open()
	var plan := {"reason": _bad_setting if _bad_setting else Api.SWITCHED_OFF}
	if _device:
		plan = await _device.next_plan()
	if "reason" in plan:
		plan = _shipped.plan(_view(), plan.reason)
		if max_ticks > 0:
			plan.max_ticks = max_ticks
	var run := _keeper.start(plan)
	latest_run = run
	run_started.emit(run)
	return run


## The genome to play in a cell: its elite as last seen, else the bundle's bot, else the default
## genome. Await [method refresh] first for the live elite.
func genome_for(cell: String) -> Dictionary:
	var view := _view()
	if not _shipped.may_have(view, cell) and cell not in _unknown_cells:
		_unknown_cells.append(cell)
		_on_trouble("invalid", '"%s" is not a known cell, so it plays the default genome.' % cell)
	return _shipped.best_known(view, cell).genome


## In a game of two sides, draws a bot of that skill from the mix, as
## [code]{name, genome, genes, role, skill}[/code]. Draw again for each match. The mix is the
## archive's as last seen, else the bundle's. With neither, it gives the default genome.
func draw_bot(skill: String) -> Dictionary:
	var view := _view()
	return _shipped.draw(view, skill)


## Reads the live archive, and gives whether that worked.
func refresh() -> bool:
	_open()
	return _device != null and (await _device.refresh()).ok


## The archive as last seen, or empty: [code]{epoch, spec, max_ticks, elites, candidates, pinned}[/code].
func archive_view() -> Dictionary:
	return _view().duplicate(true)


## The genome with that hash, from the cached archive or the Worker. Empty if neither gives it.
func find_genome(genome_hash: String) -> Dictionary:
	_open()
	return await _device.find_genome(genome_hash.to_lower()) if _device else {}


## Whether a learning run is being played, for the game's telemetry to leave out.
func is_learning() -> bool:
	return not _keeper.learning_runs().is_empty()


## How many results wait for the Worker.
func queued() -> int:
	_open()
	return _device.outbox.queue.size() if _device else 0


## Sends the waiting results now, unless the Worker has asked for quiet. Gives how many still wait.
func flush() -> int:
	_open()
	if _device:
		await _device.outbox.flush()
	return queued()


## Hands back the jobs being played, tries the queue once more, and switches off.
## Await it before quitting. Quitting without it loses no result.
func close() -> void:
	for run: Run in _keeper.learning_runs():
		await run.cancel("The client closed.")
	await flush()
	enabled = false


# An export template has no -s, so this gives the tree its script before the tree starts, as -s does.
func _become_evaluator(tree: SceneTree) -> void:
	if tree.get_script():
		return
	if not evaluator_path:
		printerr("ERROR: --evaluate needs the project setting persona_control/evaluator_path.")
	elif not ProjectSettings.get_setting_with_override(FLUSH_SETTING):
		printerr("ERROR: --evaluate needs the project setting %s, or no answer gets out." % FLUSH_SETTING)
	else:
		tree.set_script(load(evaluator_path))
	if not tree.has_method(&"_play"):
		tree.quit(1)


func _set_enabled(value: bool) -> void:
	if enabled == value:
		return
	enabled = value
	if _device:
		_device.api.enabled = value
	if not value:
		for run: Run in _keeper.learning_runs():
			run.cancel(Api.SWITCHED_OFF)
	set_process(true)
	enabled_changed.emit()


func _view() -> Dictionary:
	_open()
	return _device.memory.view if _device else {}


func _open() -> void:
	if not _shipped:
		_shipped = Shipped.new(spec_path, bundle_path)
		for problem in _shipped.problems:
			_on_trouble("invalid", problem)
	if not enabled or _device or _bad_setting:
		return
	var settings := Settings.of(self)
	_bad_setting = Settings.problem_with(settings)
	if _bad_setting:
		_on_trouble("invalid", _bad_setting)
		return
	_device = Device.new(settings)
	_device.trouble.connect(_on_trouble)
	_device.archive_refreshed.connect(archive_refreshed.emit)
	_device.outbox.delivered.connect(_keeper.on_delivered)
	_keeper.device = _device
	add_child(_device)
	_device.memory.open()


func _on_verdict(verdict: Verdict) -> void:
	if verdict.status == Verdict.Status.DROPPED:
		push_warning("Persona Control dropped a result: " + verdict.reason)
	verdict_reached.emit(verdict)


func _on_trouble(code: String, message: String) -> void:
	if not trouble.has_connections():
		push_warning("Persona Control: " + message)
	trouble.emit(code, message)
