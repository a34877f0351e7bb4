extends Reference
# A genome's canonical form and hash, as the Worker computes them.

const Json := preload("json.gd")

const HASH_LENGTH := 16


# To the nearest 0.001, halves upward, and never -0.
static func round_gene(value: float) -> float:
	return floor(value * 1000.0 + 0.5) / 1000.0 + 0.0


static func default_for(spec: Dictionary) -> Dictionary:
	var genes := {}
	for gene in spec.genes:
		genes[gene] = round_gene(spec.genes[gene].default)
	return {"v": spec.genome_version, "genes": genes, "weapon_pref": {}}


# `genome` must be canonical.
static func hash_of(genome: Dictionary) -> String:
	var parts := [_values_text(genome.genes), genome.v, _values_text(genome.weapon_pref)]
	return ('{"genes":%s,"v":%d,"weapon_pref":%s}' % parts).sha256_text().left(HASH_LENGTH)


static func is_hash(text: String) -> bool:
	return text.length() == HASH_LENGTH and text.lstrip("0123456789abcdef") == ""


static func _values_text(values: Dictionary) -> String:
	var names := values.keys()
	names.sort()
	var members := PoolStringArray()
	for gene in names:
		var digits: String = ("%.3f" % values[gene]).rstrip("0")
		members.append(Json.quote(gene) + ":" + digits + ("0" if digits.ends_with(".") else ""))
	return "{" + members.join(",") + "}"
