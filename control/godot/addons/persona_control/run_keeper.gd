extends Node
# Follows each run from its start to its last verdict, and renews its lease while it is played.

signal verdict_reached(verdict)
signal _ticked

const Device := preload("device.gd")
const Dice := preload("dice.gd")
const Result := preload("result.gd")
const Run := preload("run.gd")

const BEATS_PER_LEASE := 3

var device: Device

var _dice := Dice.new()
# By run id: {run, plan, beat_at_ms} for a run being played, and the Run for one whose result waits.
var _playing := {}
var _waiting := {}


func _process(_delta: float) -> void:
	for held in _playing.values():
		if held.plan.source == "server" and OS.get_ticks_msec() >= held.beat_at_ms:
			held.beat_at_ms = _next_beat_ms()
			device.tell_of_job("heartbeat", held.plan.job_id)
	emit_signal("_ticked")


func start(plan: Dictionary) -> Run:
	var run := Run.new(_dice.unique_id(), plan, self)
	_playing[run.id] = {"run": run, "plan": plan, "beat_at_ms": _next_beat_ms() if run.learning else 0}
	return run


func learning_runs() -> Array:
	var runs := []
	for held in _playing.values():
		if held.plan.source != "fallback":
			runs.append(held.run)
	return runs


func finish(run: Run, outcome: Dictionary) -> Dictionary:
	var plan := _end_run(run)
	if plan:
		run.outcome = outcome.duplicate(true)
	if plan.get("source") == "fallback":
		_conclude(run, {"run_id": run.id, "status": "skipped", "reason": plan.reason})
	elif plan:
		_waiting[run.id] = run
		device.outbox.queue.add(run.id, Result.of(plan, outcome))
		_tell(run, {"run_id": run.id, "status": "queued"})
	if run.id in _waiting:
		yield(device.outbox.flush(), "completed")
	else:
		yield(self, "_ticked")
	return run.verdict


func cancel(run: Run, reason: String) -> Dictionary:
	var plan := _end_run(run)
	if plan:
		_conclude(run, {"run_id": run.id, "status": "cancelled", "reason": reason})
	if plan.get("source") == "server":
		# The reason is not sent as an error, since the job is not at fault.
		yield(device.tell_of_job("release", plan.job_id), "completed")
	else:
		yield(self, "_ticked")
	return run.verdict


# A result that an earlier process queued has no Run.
func on_delivered(verdict: Dictionary) -> void:
	var run: Run = _waiting.get(verdict.run_id)
	_waiting.erase(verdict.run_id)
	_conclude(run, verdict)


# The run's plan, or {} if it has ended already.
func _end_run(run: Run) -> Dictionary:
	var held: Dictionary = _playing.get(run.id, {})
	_playing.erase(run.id)
	return held.get("plan", {})


func _conclude(run: Run, verdict: Dictionary) -> void:
	if run:
		_tell(run, verdict)
	emit_signal("verdict_reached", verdict)


func _tell(run: Run, verdict: Dictionary) -> void:
	run.verdict = verdict
	run.emit_signal("verdict_changed", verdict)


func _next_beat_ms() -> int:
	return OS.get_ticks_msec() + device.settings.lease_s * 1000 / BEATS_PER_LEASE
