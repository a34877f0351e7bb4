extends Reference
# Godot's own to_json keeps six decimals, prints nan and inf bare, and leaves control characters unescaped.

const DIGITS := 15
const LARGEST_EXACT_INTEGER := 9007199254740991
const SHORT_ESCAPES := {8: "\\b", 9: "\\t", 10: "\\n", 12: "\\f", 13: "\\r", 34: "\\\"", 92: "\\\\"}


# The object that the text holds, else null.
static func parse_object(text: String):
	# Parsing broken text prints an engine error, and validating it does not.
	if not text.strip_edges().begins_with("{") or validate_json(text) != "":
		return null
	return parse_json(text)


static func is_number(value) -> bool:
	return value is int or (value is float and not is_nan(value) and not is_inf(value))


static func encode(value) -> String:
	var parts := PoolStringArray()
	match typeof(value):
		TYPE_NIL:
			return "null"
		TYPE_BOOL, TYPE_INT:
			return to_json(value)
		TYPE_REAL:
			# As a string, nan costs only its own result, and the Worker's refusal names the field.
			return _number(value) if is_number(value) else quote(str(value))
		TYPE_ARRAY:
			for item in value:
				parts.append(encode(item))
			return "[" + parts.join(",") + "]"
		TYPE_DICTIONARY:
			for key in value:
				parts.append(quote(str(key)) + ":" + encode(value[key]))
			return "{" + parts.join(",") + "}"
	return quote(str(value))


# Escapes exactly as JSON.stringify does, since a genome's hash depends on it.
static func quote(text: String) -> String:
	if text.is_valid_identifier():
		return '"' + text + '"'
	var escaped := ""
	for character in text:
		var code: int = ord(character)
		if code in SHORT_ESCAPES:
			escaped += SHORT_ESCAPES[code]
		else:
			escaped += "\\u%04x" % code if code < 32 else character
	return '"' + escaped + '"'


# Fifteen significant digits: all that a gene can have, and few enough that 0.1 stays 0.1.
static func _number(value: float) -> String:
	if value == floor(value) and abs(value) <= LARGEST_EXACT_INTEGER:
		return str(int(value))
	var exponent := int(floor(log(abs(value)) / log(10.0)))
	# Godot prints at most 16 decimals.
	if exponent >= -2 and exponent < DIGITS - 1:
		return decimal(value, DIGITS - 1 - exponent)
	# A smaller power of ten may be 0.
	exponent = int(max(exponent, -307))
	return "%se%d" % [decimal(value / pow(10.0, exponent), DIGITS - 1), exponent]


# At most `places` decimals, which must be 1 or more.
static func decimal(value: float, places: int) -> String:
	return ("%.*f" % [places, value]).rstrip("0").rstrip(".")
