extends Reference
# The fields that the client reads, so that another server's answer or a damaged file is refused at the door.
# A shape is a type, a list of one shape, or an object of shapes. A key that ends in "?" may be null or
# missing, and "*" stands for every key.

const GENOME := {"v": TYPE_REAL, "genes": {"*": TYPE_REAL}, "weapon_pref": {"*": TYPE_REAL}}
const GENES := {"*": {"min": TYPE_REAL, "max": TYPE_REAL, "default": TYPE_REAL}}
const ENTRY := {"cell": TYPE_STRING, "genome": GENOME, "genome_hash": TYPE_STRING, "generation": TYPE_REAL}
const JOB := {
	"job_id": TYPE_STRING,
	"job": TYPE_STRING,
	"label": TYPE_STRING,
	"seed": TYPE_REAL,
	"cell": TYPE_STRING,
	"genome": GENOME,
	"genome_hash": TYPE_STRING,
	"generation": TYPE_REAL,
}

const PERSONAS := {"epoch": TYPE_REAL, "elites": [ENTRY], "candidates": [ENTRY], "pinned?": ENTRY}
const SPEC := {
	"epoch": TYPE_REAL,
	"spec": {
		"genome_version": TYPE_REAL,
		"roles": [TYPE_STRING],
		"skills": [TYPE_STRING],
		"finders": [TYPE_STRING],
		"genes": GENES,
		"weapons": [TYPE_STRING],
		"objective": {"label": TYPE_STRING, "unit": TYPE_STRING},
	},
}
const ANY_SPEC := {"spec": {}}
const FOUND_GENOME := {"genome": GENOME}
const CLAIM := {"epoch": TYPE_REAL, "jobs": [JOB]}
const BATCH := {"results": [{"ok": TYPE_BOOL}]}
const SUCCESS := {"ok": TYPE_BOOL}
const FAILURE := {"ok": TYPE_BOOL, "code": TYPE_STRING, "error": TYPE_STRING}

const OWN_SPEC := {
	"genome_version?": TYPE_REAL, "roles?": [TYPE_STRING], "skills?": [TYPE_STRING], "genes?": GENES
}
const BUNDLE := {
	"format": TYPE_STRING,
	"version": TYPE_REAL,
	"default_genome": GENOME,
	"bots": [{"name": TYPE_STRING, "cell": TYPE_STRING, "genome": GENOME}],
}


# What a spec uses that this add-on cannot play, or "". It would breed, round and report such a game wrongly.
static func beyond(spec) -> String:
	if not spec is Dictionary:
		return ""
	if spec.get("versus") is Dictionary:
		return "This spec is for a game of two sides, and the Godot 3 add-on gives a run no opponent or seat."
	var feature := "measures" if spec.get("measures") else ""
	var genes = spec.get("genes")
	for name in genes if genes is Dictionary else {}:
		for field in ["type", "scale", "step", "origin"]:
			if genes[name] is Dictionary and not genes[name].get(field) in [null, "number", "linear", 0.001]:
				feature = 'the gene %s with a "%s"' % [name, field]
	if not feature:
		return ""
	return "This spec has %s, which the Godot 3 add-on does not know. It plays only plain number genes, and roles." % feature


static func fits(value, shape) -> bool:
	if shape is int:
		return typeof(value) == shape
	if typeof(value) != typeof(shape):
		return false
	if shape is Array:
		return _all_fit(value, shape[0])
	if "*" in shape:
		return _all_fit(value.values(), shape["*"])
	for key in shape:
		var field = value.get(key.trim_suffix("?"))
		if not (field == null and key.ends_with("?")) and not fits(field, shape[key]):
			return false
	return true


static func _all_fit(values: Array, shape) -> bool:
	for value in values:
		if not fits(value, shape):
			return false
	return true
