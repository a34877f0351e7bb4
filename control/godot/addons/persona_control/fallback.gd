extends Reference
# What to play without a job: the archive's elite, else the bundle's bot, else the default genome.

const Cell := preload("cell.gd")
const Dice := preload("dice.gd")
const Genome := preload("genome.gd")
const Json := preload("json.gd")
const Settings := preload("settings.gd")
const Store := preload("store.gd")
const Wire := preload("wire.gd")

# Why a shipped file was left out.
var problems := []

var _bundle := {"bots": []}
var _max_ticks := 0
var _own_spec := {"genome_version": 1, "roles": [""], "skills": [""], "genes": {}}
var _dice := Dice.new()


func _init(spec_path: String, bundle_path: String) -> void:
	if bundle_path:
		_load_bundle(bundle_path)
	if spec_path and (spec_path != Settings.DEFAULTS.spec_path or File.new().file_exists(spec_path)):
		_load_spec(spec_path)


# Gives {name, genome}. `view` is the archive, or {}.
func best_known(view: Dictionary, cell: String) -> Dictionary:
	for bot in view.get("elites", []) + _bundle.bots:
		if bot.cell == cell:
			return {"name": bot.get("name", ""), "genome": bot.genome.duplicate(true)}
	var genome := Genome.default_for(view.get("spec", _own_spec))
	if not view and not _own_spec.genes:
		genome = _bundle.get("default_genome", genome).duplicate(true)
	return {"name": "Default genome", "genome": genome}


# Whether the spec or the bundle has this cell. With neither, any cell may be right.
func may_have(view: Dictionary, cell: String) -> bool:
	var cells := Cell.all_in(view.get("spec", _own_spec))
	for bot in _bundle.bots:
		cells.append(bot.cell)
	return cell in cells or cells == [":"]


# A run that only plays, for `reason`.
func plan(view: Dictionary, reason: String) -> Dictionary:
	var cell: String = (
		_dice.pick(_bundle.bots).cell if _bundle.bots else _dice.pick(Cell.all_in(view.get("spec", _own_spec)))
	)
	var bot := best_known(view, cell)
	return {
		"source": "fallback",
		"reason": reason,
		"job": "elite",
		"cell": cell,
		"label": bot.name,
		"persona": bot.name,
		"genome": bot.genome,
		"genome_hash": Genome.hash_of(bot.genome),
		"generation": 0,
		"max_ticks": view.max_ticks if view.get("max_ticks") else _max_ticks,
		"seed": _dice.below(Dice.SEED_RANGE),
	}


func _load_bundle(path: String) -> void:
	var bundle = Json.parse_object(Store.read_file(path))
	if Wire.fits(bundle, Wire.BUNDLE) and bundle.format == "persona-control/bundle" and bundle.version == 1:
		_bundle = bundle
		_note_limit(bundle.get("spec"))
	else:
		problems.append("bundle_path must name a version 1 bundle of number genes that is exported with the game (got %s)" % path)


func _note_limit(spec) -> void:
	if Wire.fits(spec, {"rules": {"max_ticks": TYPE_REAL}}):
		_max_ticks = int(spec.rules.max_ticks)


func _load_spec(path: String) -> void:
	var spec = Json.parse_object(Store.read_file(path))
	if Wire.beyond(spec):
		problems.append("spec_path cannot be used. " + Wire.beyond(spec))
		return
	if not Wire.fits(spec, Wire.OWN_SPEC):
		problems.append("spec_path must name a spec in plain JSON that is exported with the game (got %s)" % path)
		return
	_note_limit(spec)
	for field in _own_spec:
		var value = spec.get(field)
		if value != null and not (value is Array and value.empty()):
			_own_spec[field] = value
