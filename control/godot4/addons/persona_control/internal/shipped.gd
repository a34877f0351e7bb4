extends RefCounted
## The spec and the bundle that ship with a game, and what to play without a job: the archive's
## elite, else the bundle's bot, else the default genome. A view is the archive, or empty.

const Run := preload("../run.gd")
const Cell := preload("cell.gd")
const Genes := preload("genes.gd")
const Ids := preload("ids.gd")
const Json := preload("json.gd")
const Settings := preload("settings.gd")
const Wire := preload("wire.gd")

# Matches strings too, which are kept, so that a // inside one is not taken for a comment.
const COMMENTS := r'(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/'

## Why a file was left out.
var problems: Array[String]
## Only the Worker turns measures into roles, so a spec with measures has one nameless role here.
var own_spec := {"genome_version": 1, "roles": [""], "skills": [""], "genes": {}}

var _bundle := {"bots": []}
var _max_ticks := 0
var _dice := RandomNumberGenerator.new()


func _init(spec_path: String, bundle_path: String) -> void:
	if bundle_path:
		_load_bundle(bundle_path)
	if spec_path and (spec_path != Settings.DEFAULTS.spec_path or FileAccess.file_exists(spec_path)):
		_load_spec(spec_path)


## Gives {name, genome, genome_hash}.
func best_known(view: Dictionary, cell: String) -> Dictionary:
	var spec: Dictionary = view.get("spec", own_spec)
	var best := {"name": "Default genome", "genome": Genes.default_genome(spec)}
	if not view and not own_spec.genes:
		best.genome = _bundle.get("default_genome", best.genome)
	for bot: Dictionary in view.get("elites", []) + _bundle.bots:
		if bot.cell == cell:
			best = bot
			break
	return {
		"name": str(best.get("name", "")),
		"genome": Genes.typed(spec, best.genome),
		"genome_hash": str(best.get("genome_hash", "")),
	}


## Gives {name, genome, genes, role, skill}, from the archive's mix, else the bundle's, else the
## default genome. The game's own random generator is left alone.
func draw(view: Dictionary, skill: String) -> Dictionary:
	var spec: Dictionary = view.get("spec", own_spec)
	var fits := func(bot: Dictionary) -> bool: return bot.share > 0 and bot.get("skill", skill) == skill
	var mix: Array = spec.get("versus", {}).get("opponents", []).filter(fits)
	if not mix and _bundle.get("mix"):
		mix = _bundle.mix.filter(fits)
	var drawn := best_known(view, "")
	if mix:
		var shares := PackedFloat32Array(mix.map(func(bot: Dictionary) -> float: return bot.share))
		drawn = mix[_dice.rand_weighted(shares)]
	var chosen := {"name": drawn.get("name", ""), "genome": drawn.genome, "skill": skill}
	return Genes.typed_opponent(spec, chosen.merged({"role": drawn.get("role", spec.roles[0])}))


## Whether the spec or the bundle has this cell. With neither to tell, any cell may be right.
func may_have(view: Dictionary, cell: String) -> bool:
	var spec: Dictionary = view.get("spec", own_spec)
	var shipped: Array = _bundle.bots.map(func(bot: Dictionary) -> String: return bot.cell)
	return cell in shipped or cell in Cell.all_in(spec) or (spec.roles == [""] and not shipped)


## A run that only plays, for that reason.
func plan(view: Dictionary, reason: String) -> Dictionary:
	var cells := Cell.all_in(view.get("spec", own_spec))
	var cell := cells[Ids.new_seed() % cells.size()]
	if _bundle.bots:
		cell = _bundle.bots[Ids.new_seed() % _bundle.bots.size()].cell
	var bot := best_known(view, cell)
	if "versus" in view.get("spec", own_spec) or _bundle.get("mix"):
		bot.merge({"opponent": draw(view, Cell.skill_of(cell)), "seat": _dice.randi_range(0, 1)})
	return bot.merged({
		"source": Run.Source.FALLBACK,
		"reason": reason,
		"job": "elite",
		"cell": cell,
		"label": bot.name,
		"persona": bot.name,
		"generation": 0,
		"max_ticks": view.max_ticks if view.get("max_ticks") else _max_ticks,
		"seed": Ids.new_seed(),
	})


func _load_bundle(path: String) -> void:
	var bundle := read(path)
	if Wire.fits(bundle, Wire.BUNDLE) and bundle.format == "persona-control/bundle" and bundle.version == 1:
		_bundle = bundle
		_note_limit(bundle.get("spec"))
	else:
		problems.append("bundle_path must name a version 1 bundle that ships with the game (got %s)" % path)


func _note_limit(spec: Variant) -> void:
	if Wire.fits(spec, {"rules": {"max_ticks": TYPE_FLOAT}}):
		_max_ticks = int(spec.rules.max_ticks)


func _load_spec(path: String) -> void:
	var spec := read(path)
	if not spec or not Wire.fits(spec, Wire.OWN_SPEC):
		problems.append("spec_path must name a spec, in UTF-8, that ships with the game (got %s)" % path)
		return
	_note_limit(spec)
	for field: String in own_spec:
		if spec.get(field):
			own_spec[field] = spec[field]
	if spec.get("versus") is Dictionary:
		own_spec.versus = {}


static func read(path: String) -> Dictionary:
	if not FileAccess.file_exists(path):
		return {}
	var text := FileAccess.get_file_as_string(path)
	return Json.parse_object(RegEx.create_from_string(COMMENTS).sub(text, "$1", true))
