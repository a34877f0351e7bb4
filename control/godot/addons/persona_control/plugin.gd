tool
extends EditorPlugin
# Lists the client's settings in Project Settings, and adds the client as an autoload.

const Settings := preload("settings.gd")
const AUTOLOAD := "Personas"


func _enter_tree() -> void:
	for setting in Settings.DEFAULTS:
		var path: String = Settings.SECTION + setting
		if not ProjectSettings.has_setting(path):
			ProjectSettings.set_setting(path, Settings.DEFAULTS[setting])
		ProjectSettings.set_initial_value(path, Settings.DEFAULTS[setting])
	if not ProjectSettings.has_setting("autoload/" + AUTOLOAD):
		add_autoload_singleton(AUTOLOAD, get_script().resource_path.get_base_dir().plus_file("client.gd"))
		# The editor saves only after a delay, which a quick exit would cut short.
		ProjectSettings.save()


func disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD)
