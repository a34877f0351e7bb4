extends RefCounted
## JSON as the Worker reads it. Godot's own leaves control characters bare, and has no valid way
## to write NAN or INF.

const LAST_CONTROL_CHARACTER := 31


## The object that the text holds, or an empty one.
static func parse_object(text: String) -> Dictionary:
	var json := JSON.new()
	return json.data if json.parse(text) == OK and json.data is Dictionary else {}


static func encode(value: Variant) -> String:
	var text := JSON.stringify(_finite(value), "", false, true)
	text = text.replace("\\\\", "\\u005c").replace("\\v", "\\u000b")
	if text != text.strip_escapes():
		for code in range(1, LAST_CONTROL_CHARACTER + 1):
			text = text.replace(char(code), "\\u%04x" % code)
	return text


static func is_number(value: Variant) -> bool:
	return value is int or (value is float and is_finite(value))


# As a string, NAN costs only its own result, and the Worker's refusal names the field.
static func _finite(value: Variant) -> Variant:
	if value is Dictionary:
		var copy := {}
		for key: Variant in value:
			copy[key] = _finite(value[key])
		return copy
	if value is Array:
		return value.map(_finite)
	return str(value) if value is float and not is_finite(value) else value
