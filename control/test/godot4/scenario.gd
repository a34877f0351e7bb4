extends Node
# The base of every scenario. A test supplies play(), and reads what it reports.

const Json := preload("res://addons/persona_control/internal/json.gd")
const Run := preload("res://addons/persona_control/run.gd")
const Verdict := preload("res://addons/persona_control/verdict.gd")

var input: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://input.json"))
var verdicts := []
var troubles := []


func _ready() -> void:
	Personas.verdict_reached.connect(func(verdict): verdicts.append(fields_of(verdict)))
	Personas.trouble.connect(func(code, message): troubles.append({"code": code, "message": message}))
	await call("play")
	report("verdicts", verdicts)
	report("troubles", troubles)
	get_tree().quit()


func report(field: String, value) -> void:
	print("REPORT ", Json.encode({field: fields_of(value)}))


# A run or a verdict as a dictionary, with its enum in words and without its empty fields.
func fields_of(value):
	if value is Array:
		return value.map(fields_of)
	if not value is Object:
		return value
	var fields := {}
	for property in value.get_property_list():
		var field = value.get(property.name)
		var is_empty: bool = (field is String or field is Dictionary) and field.is_empty()
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and property.name[0] != "_" and not is_empty:
			fields[property.name] = fields_of(field)
	if value is Run:
		fields.source = Run.Source.find_key(value.source).to_lower()
	else:
		fields.status = Verdict.Status.find_key(value.status).to_lower()
	return fields


func play_run(outcome := {"value": 1}) -> Run:
	var run: Run = await Personas.start_run()
	await run.finish(outcome)
	return run


func frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame


func until_verdicts(count: int) -> void:
	while verdicts.size() < count:
		await frames(1)


# Waits for the test to call go(step).
func until_told(step: String) -> void:
	print("WAITING ", step)
	while not FileAccess.file_exists("res://%s.go" % step):
		await frames(1)


# The lines that a learning panel shows.
func lines_of(panel: Node) -> Dictionary:
	var lines := {}
	for label in panel.find_children("*", "Label", true, false):
		if label.is_visible_in_tree():
			lines[label.name] = label.text
	return lines


# Does as devices/puppets.ts says, for ever.
func obey() -> void:
	var runs := {}
	Personas.verdict_reached.connect(_say.bind("verdict"))
	Personas.trouble.connect(func(code, _message): _say(code, "trouble"))
	for number in 1000000:
		while not FileAccess.file_exists("res://%d.command" % number):
			await frames(1)
		var command: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://%d.command" % number))
		var reply
		match command.do:
			"start":
				var run: Run = await Personas.start_run()
				runs[run.id] = run
				reply = {"id": run.id, "source": fields_of(run).source, "cell": run.cell, "seed": run.run_seed, "max_ticks": run.max_ticks}
				reply.merge({"opponent": run.opponent, "seat": run.seat})
			"draw":
				await Personas.refresh()
				reply = range(command.count).map(func(_index): return Personas.draw_bot(command.skill))
			"finish":
				reply = await runs[command.id].finish(command.outcome)
			"cancel":
				reply = await runs[command.id].cancel(command.reason)
			_:
				reply = await Personas.call(command.do)
		_say(reply, "reply")


func _say(value, kind: String) -> void:
	print("PUPPET ", Json.encode({kind: fields_of(value)}))
