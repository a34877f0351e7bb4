extends Reference
# Mutation and crossover inside a spec's ranges. An axis is one gene or one weapon preference.

const Dice := preload("dice.gd")
const Genome := preload("genome.gd")


# Two or three genes take a Gaussian step, and the genes of the target role rise.
static func mutate(spec: Dictionary, parent: Dictionary, role: String, dice: Dice, steps: Dictionary) -> Dictionary:
	var axes := axes_of(spec)
	var stepping := dice.sample(axes.size(), 2 + dice.below(2))
	var values := []
	for index in axes.size():
		var axis: Dictionary = axes[index]
		var noise: float = steps.step * dice.gaussian() if index in stepping else 0.0
		var rise: float = steps.role_step if axis.role == role else 0.0
		values.append(_value_on(axis, parent) + (noise + rise) * (axis.high - axis.low))
	return _build(spec, axes, values)


# Each gene comes from either parent, with equal odds.
static func crossover(spec: Dictionary, first: Dictionary, second: Dictionary, dice: Dice) -> Dictionary:
	var axes := axes_of(spec)
	var values := []
	for axis in axes:
		values.append(_value_on(axis, first if dice.uniform() < 0.5 else second))
	return _build(spec, axes, values)


# Godot's clamp() rounds to 32 bits, which would move a large gene.
static func clamped(value: float, low: float, high: float) -> float:
	return low if value < low else (high if value > high else value)


# Bounds move inward to a multiple of 0.001, so rounding never leaves a range.
static func axes_of(spec: Dictionary) -> Array:
	var axes := []
	for name in spec.genes:
		var gene: Dictionary = spec.genes[name]
		var low := Genome.round_gene(gene["min"])
		var high := Genome.round_gene(gene["max"])
		axes.append({
			"group": "genes",
			"name": name,
			"low": Genome.round_gene(low + 0.001) if low < gene["min"] else low,
			"high": Genome.round_gene(high - 0.001) if high > gene["max"] else high,
			"default": gene.default,
			"role": gene.get("role"),
		})
	for name in spec.weapons:
		axes.append({"group": "weapon_pref", "name": name, "low": -1.0, "high": 1.0, "default": 0.0, "role": null})
	return axes


static func _value_on(axis: Dictionary, genome: Dictionary) -> float:
	return clamped(genome[axis.group].get(axis.name, axis.default), axis.low, axis.high)


static func _build(spec: Dictionary, axes: Array, values: Array) -> Dictionary:
	var genome := {"v": spec.genome_version, "genes": {}, "weapon_pref": {}}
	for index in axes.size():
		var axis: Dictionary = axes[index]
		var value := Genome.round_gene(clamped(values[index], axis.low, axis.high))
		if axis.group == "genes" or value != 0.0:
			genome[axis.group][axis.name] = value
	return genome
