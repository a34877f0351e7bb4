extends RefCounted
## What the add-on must know of a spec's genes. The Worker checks, rounds and hashes genomes.

const USUAL_STEP := 0.001
const LOG_DIGITS := 4
const WEAPON := {"min": -1.0, "max": 1.0, "default": 0.0}
# Forgives what binary arithmetic adds to a bound that is a whole number of steps.
const SLACK := 1e-6


## A copy of the genome whose int genes are ints, since Godot reads every JSON number as a float.
static func typed(spec: Dictionary, genome: Dictionary) -> Dictionary:
	var copy := genome.duplicate(true)
	copy.v = int(copy.v)
	for name: String in copy.genes:
		if spec.get("genes", {}).get(name, {}).get("type") == "int" and copy.genes[name] is float:
			copy.genes[name] = int(copy.genes[name])
	return copy


## The same for a job's opponent, which gets [code]genes[/code] as a job has. No opponent is empty.
static func typed_opponent(spec: Dictionary, opponent: Dictionary) -> Dictionary:
	if not opponent:
		return {}
	var genome := typed(spec, opponent.genome)
	return opponent.merged({"genome": genome, "genes": genome.genes}, true)


## The same for a job's knobs. A whole number is an int, unless knobs.json gives it another type.
static func typed_knobs(listed: Dictionary, knobs: Dictionary) -> Dictionary:
	var copy := knobs.duplicate()
	for name: String in copy:
		var is_whole: bool = copy[name] is float and copy[name] == int(copy[name])
		if is_whole and (listed.get(name) is not Dictionary or listed[name].get("type") == "int"):
			copy[name] = int(copy[name])
	return copy


static func default_genome(spec: Dictionary) -> Dictionary:
	var genes := {}
	for name: String in spec.genes:
		genes[name] = spec.genes[name].get("default")
	return {"v": spec.genome_version, "genes": genes, "weapon_pref": {}}


## Each gene and weapon preference as its spec, with its name and its group in a genome.
static func all_in(spec: Dictionary) -> Array[Dictionary]:
	var genes: Array[Dictionary] = []
	for name: String in spec.genes:
		genes.append(spec.genes[name].merged({"group": "genes", "name": name}))
	for name: String in spec.weapons:
		genes.append(WEAPON.merged({"group": "weapon_pref", "name": name}))
	return genes


static func value_in(genome: Dictionary, gene: Dictionary) -> Variant:
	return genome[gene.group].get(gene.name, gene.default)


static func is_number(gene: Dictionary) -> bool:
	return gene.get("type") not in ["bool", "choice"]


## How far a number lies along its gene's range, from 0 to 1.
static func share_of(gene: Dictionary, value: float) -> float:
	if gene.get("scale") == "log":
		return inverse_lerp(log(gene.min), log(gene.max), log(value))
	return inverse_lerp(gene.min, gene.max, value)


## A number moved by a share of its gene's range, and by one step at least unless the share is 0. It
## lands on origin + k × step, so that the genome that is played is the one that the Worker counts.
static func shifted(gene: Dictionary, value: float, by: float) -> float:
	var moved := clampf(value + by * (gene.max - gene.min), gene.min, gene.max)
	var step: float = gene.get("step", 1.0 if gene.get("type") == "int" else USUAL_STEP)
	if gene.get("scale") == "log":
		moved = clampf(value * pow(gene.max / gene.min, by), gene.min, gene.max)
		if gene.get("type") != "int":
			step = pow(10.0, floorf(log(moved) / log(10.0)) + 1 - LOG_DIGITS)
	var origin: float = gene.get("origin", 0.0)
	var steps := roundf((moved - origin) / step)
	if steps == roundf((value - origin) / step):
		steps += signf(by)
	var fewest := ceilf((gene.min - origin) / step - SLACK)
	var most := floorf((gene.max - origin) / step + SLACK)
	return origin + clampf(steps, fewest, most) * step
