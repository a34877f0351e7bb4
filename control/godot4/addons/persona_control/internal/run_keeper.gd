extends Node
## Follows each run from its start to its last verdict, and renews its lease while it is played.

signal verdict_reached(verdict: Verdict)

const Run := preload("../run.gd")
const Verdict := preload("../verdict.gd")
const Cell := preload("cell.gd")
const Device := preload("device.gd")
const Ids := preload("ids.gd")
const Result := preload("result.gd")

const BEATS_PER_LEASE := 3.0

var device: Device

# The plans of the runs being played, and by id the runs whose results wait.
var _playing: Dictionary[Run, Dictionary]
var _waiting: Dictionary[String, Run]
var _has_warned := false


func _process(_delta: float) -> void:
	var now := Time.get_ticks_msec()
	for plan: Dictionary in _playing.values():
		if plan.source != Run.Source.SERVER:
			continue
		if now - plan.get_or_add("renewed_ms", now) >= device.settings.lease_s * 1000 / BEATS_PER_LEASE:
			plan.renewed_ms = now
			device.tell_of_job("heartbeat", plan)


func start(plan: Dictionary) -> Run:
	var run := Run.new(_finish, _cancel)
	run.id = Ids.unique()
	run.source = plan.source
	run.genome = plan.genome.duplicate(true)
	run.assigned_genome = plan.genome.duplicate(true)
	run.genome_hash = plan.genome_hash
	run.parent_id = plan.parent_id if plan.get("parent_id") else ""
	run.generation = int(plan.generation)
	run.role = Cell.role_of(plan.cell)
	run.skill = Cell.skill_of(plan.cell)
	run.run_seed = int(plan.seed)
	run.max_ticks = int(plan.get("max_ticks", 0))
	run.opponent = plan.get("opponent", {})
	run.seat = int(plan.get("seat", 0))
	run.kind = plan.job
	run.label = plan.label
	run.persona = plan.get("persona", "")
	_playing[run] = plan
	return run


func learning_runs() -> Array:
	return _playing.keys().filter(func(run: Run) -> bool: return run.learning)


## A result that an earlier process queued has no run.
func on_delivered(verdict: Verdict) -> void:
	var run: Run = _waiting.get(verdict.run_id)
	_waiting.erase(verdict.run_id)
	_tell(run, verdict)


func _finish(run: Run, outcome: Dictionary) -> void:
	var plan := _end(run)
	if plan:
		run.outcome = outcome.duplicate(true)
		if run.capped:
			run.outcome.get_or_add("capped", true)
		if run.learning:
			_queue(run, plan)
		else:
			_tell(run, Verdict.new(run.id, Verdict.Status.SKIPPED, plan.reason))
	if run.id in _waiting:
		await device.outbox.flush()


func _cancel(run: Run, reason: String) -> void:
	var plan := _end(run)
	if plan:
		_tell(run, Verdict.new(run.id, Verdict.Status.CANCELLED, reason))
	# The reason is not sent as an error, since the job is not at fault.
	if plan and run.source == Run.Source.SERVER:
		await device.tell_of_job("release", plan)


func _queue(run: Run, plan: Dictionary) -> void:
	_waiting[run.id] = run
	device.outbox.queue.add(run.id, Result.of(plan, run.outcome))
	var strays := Result.strays_in(run.outcome)
	if strays and not _has_warned:
		_has_warned = true
		var advice := 'The game reports %s, which nothing keeps. Put such numbers in "metrics".'
		device.trouble.emit("invalid", advice % [strays])
	_tell(run, Verdict.new(run.id, Verdict.Status.QUEUED))


# Gives the run's plan, or nothing if it has ended already.
func _end(run: Run) -> Dictionary:
	var plan: Dictionary = _playing.get(run, {})
	_playing.erase(run)
	return plan


func _tell(run: Run, verdict: Verdict) -> void:
	if run:
		run.verdict = verdict
	if verdict.status != Verdict.Status.QUEUED:
		verdict_reached.emit(verdict)
