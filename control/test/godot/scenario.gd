extends Node
# The base of every scenario. A test supplies play(), and reads what it reports.

const Json := preload("res://addons/persona_control/json.gd")

var input: Dictionary
var verdicts := []
var troubles := []


func _ready() -> void:
	var file := File.new()
	file.open("res://input.json", File.READ)
	input = parse_json(file.get_as_text())
	Personas.connect("verdict_reached", self, "_on_verdict")
	Personas.connect("trouble", self, "_on_trouble")
	var playing = call("play")
	if playing is GDScriptFunctionState:
		yield(playing, "completed")
	report("verdicts", verdicts)
	report("troubles", troubles)
	get_tree().quit()


func report(field: String, value) -> void:
	print("REPORT ", Json.encode({field: value}))


func fields_of(run: Reference) -> Dictionary:
	var fields := {}
	for property in run.get_script().get_script_property_list():
		if not property.name.begins_with("_"):
			fields[property.name] = run.get(property.name)
	return fields


# Plays one run for each outcome, and gives the verdict that each finish() gave.
func play_runs(outcomes: Array) -> Array:
	var given := []
	for outcome in outcomes:
		var run = yield(Personas.start_run(), "completed")
		given.append(yield(run.finish(outcome), "completed"))
	return given


func frames(count: int) -> void:
	for _frame in count:
		yield(get_tree(), "idle_frame")


func until_verdicts(count: int) -> void:
	yield(frames(1), "completed")
	while verdicts.size() < count:
		yield(frames(1), "completed")


# Waits for the test to call go(step).
func until_told(step: String) -> void:
	print("WAITING ", step)
	yield(frames(1), "completed")
	while not File.new().file_exists("res://" + step + ".go"):
		yield(frames(1), "completed")


func _on_verdict(verdict: Dictionary) -> void:
	verdicts.append(verdict)


func _on_trouble(code: String, message: String) -> void:
	troubles.append({"code": code, "message": message})
