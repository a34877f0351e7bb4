extends RefCounted
## The client's settings, their defaults and their checks. client.gd describes each.

const SECTION := "persona_control/"
const DEFAULTS := {
	"enabled": true,
	"url": "",
	"key": "",
	"archive": "main",
	"finder": "",
	"worker": "",
	"build": "",
	"patch_id": "",
	"max_ticks": 0,
	"spec_path": "res://spec.json",
	"bundle_path": "",
	"evaluator_path": "",
	"folder": "user://persona_control",
	"queue_limit": 50,
	"claim": true,
	"pins": true,
	"lease_s": 600,
	"timeout_ms": 10_000,
}
const LABELS: Array[String] = ["finder", "worker", "build", "patch_id"]
const LABEL_LENGTH := 64
const RANGES := {
	"max_ticks": [0, (1 << 53) - 1],
	"queue_limit": [1, 1_000_000],
	"lease_s": [1, 3600],
	"timeout_ms": [1, 3_600_000],
}
const RULES := {
	"url": ["https?://[^?#@\\s]+", "start with http:// or https://, with no query or credentials"],
	"key": ["[ -~]+", "be printable ASCII, and not empty"],
	"archive": ["[a-z0-9][a-z0-9_-]{0,62}", "be up to 63 of a-z, 0-9, _ and -, and start with neither sign"],
}
# Where `personactl serve` notes its address and key. Godot exports no folder that starts with a dot.
const SERVED := "res://.persona-control/"


static func from_project(setting: String) -> Variant:
	var path := SECTION + setting
	# The editor saves no default, though the setting may have an override for a feature.
	if not ProjectSettings.has_setting(path):
		ProjectSettings.set_setting(path, DEFAULTS[setting])
	return ProjectSettings.get_setting_with_override(path)


## How the editor shows a setting.
static func property_info(setting: String) -> Dictionary:
	var info := {"name": SECTION + setting, "type": typeof(DEFAULTS[setting])}
	if setting in RANGES:
		info.merge({"hint": PROPERTY_HINT_RANGE, "hint_string": "%d,%d" % RANGES[setting]})
	elif setting.ends_with("_path"):
		var pattern := "*.gd" if setting == "evaluator_path" else "*.json"
		info.merge({"hint": PROPERTY_HINT_FILE, "hint_string": pattern})
	return info


## The settings that a client has now.
static func of(client: Node) -> Dictionary:
	var settings := {}
	for setting: String in DEFAULTS:
		settings[setting] = client.get(setting)
	if not settings.url and FileAccess.file_exists(SERVED + "url"):
		settings.url = FileAccess.get_file_as_string(SERVED + "url")
		settings.key = settings.key if settings.key else FileAccess.get_file_as_string(SERVED + "key")
	settings.url = settings.url.strip_edges().rstrip("/")
	settings.key = settings.key.strip_edges()
	return settings


## The first mistake, or nothing. A mistake would otherwise show only as results that are dropped.
static func problem_with(settings: Dictionary) -> String:
	if not settings.url:
		return "url is not set. Set it in Project Settings, or run personactl serve in the project's folder"
	for setting: String in RULES:
		if not RegEx.create_from_string(r"^%s\z" % RULES[setting][0]).search(settings[setting]):
			return "%s must %s" % [setting, RULES[setting][1]]
	for setting in LABELS:
		if settings[setting].length() > LABEL_LENGTH:
			return "%s must be at most %d characters" % [setting, LABEL_LENGTH]
	for setting: String in RANGES:
		var bounds: Array = RANGES[setting]
		if settings[setting] < bounds[0] or settings[setting] > bounds[1]:
			return "%s must be between %d and %d (got %d)" % ([setting] + bounds + [settings[setting]])
	return ""
