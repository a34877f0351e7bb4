extends RefCounted
## Hears of each script error, and of each asset that was not imported, as it happens.
## That needs Godot 4.5, and does nothing before.

# It is compiled only where Logger exists, since Godot 4.4 would refuse it as a file.
const LOGGER_SOURCE := """
extends Logger

var on_error: Callable
var on_unimported: Callable

func _log_error(
	function: String, file: String, line: int, code: String, rationale: String,
	_notify: bool, type: int, _traces: Array[ScriptBacktrace]
) -> void:
	if type == ERROR_TYPE_SCRIPT:
		on_error.call("%s (in %s, at %s:%d)" % [rationale if rationale else code, function, file, line])
	elif "res://.godot/imported/" in rationale + code or "No loader found" in rationale + code:
		on_unimported.call(rationale if rationale else code)
"""

var _logger: RefCounted


func _init(on_error: Callable, on_unimported: Callable) -> void:
	if not ClassDB.class_exists(&"Logger"):
		return
	var script := GDScript.new()
	script.source_code = LOGGER_SOURCE
	script.reload()
	_logger = script.new()
	_logger.set(&"on_error", on_error)
	_logger.set(&"on_unimported", on_unimported)
	OS.call(&"add_logger", _logger)


func stop() -> void:
	if _logger:
		OS.call(&"remove_logger", _logger)
		_logger = null
