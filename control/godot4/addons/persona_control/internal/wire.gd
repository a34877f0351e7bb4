extends RefCounted
## The fields that the client reads, so that another server's answer or a damaged file is refused
## at the door. A shape is a type, a list of one shape, or a dictionary of shapes. A key that ends
## in ? may be null or missing, and * stands for every key.

const GENOME := {"v": TYPE_FLOAT, "genes": TYPE_DICTIONARY, "weapon_pref": TYPE_DICTIONARY}
const ENTRY := {
	"cell": TYPE_STRING,
	"genome": GENOME,
	"genome_hash": TYPE_STRING,
	"parent_id?": TYPE_STRING,
	"generation": TYPE_FLOAT,
}
const JOB := {
	"job_id": TYPE_STRING,
	"job": TYPE_STRING,
	"label": TYPE_STRING,
	"seed": TYPE_FLOAT,
	"opponent?": {"genome": GENOME},
	"cell": TYPE_STRING,
	"genome": GENOME,
	"genome_hash": TYPE_STRING,
	"parent_id?": TYPE_STRING,
	"generation": TYPE_FLOAT,
}
const GENES := {"*": {"type?": TYPE_STRING, "min?": TYPE_FLOAT, "max?": TYPE_FLOAT}}

const PERSONAS := {"epoch": TYPE_FLOAT, "elites": [ENTRY], "candidates": [ENTRY], "pinned?": ENTRY}
const SPEC := {
	"epoch": TYPE_FLOAT,
	"spec": {
		"genome_version": TYPE_FLOAT,
		"roles": [TYPE_STRING],
		"skills": [TYPE_STRING],
		"finders": [TYPE_STRING],
		"genes": GENES,
		"weapons": [TYPE_STRING],
		"objective": {"label": TYPE_STRING, "unit": TYPE_STRING},
		"versus?": {"opponents?": [{"genome": GENOME, "share": TYPE_FLOAT}]},
	},
}
const FOUND_GENOME := {"genome": GENOME}
const CLAIM := {"epoch": TYPE_FLOAT, "jobs": [JOB]}
const BATCH := {"results": [{"ok": TYPE_BOOL}]}
const SUCCESS := {"ok": TYPE_BOOL}
const FAILURE := {"ok": TYPE_BOOL, "code": TYPE_STRING, "error": TYPE_STRING}

const OWN_SPEC := {
	"genome_version?": TYPE_FLOAT,
	"roles?": [TYPE_STRING],
	"skills?": [TYPE_STRING],
	"genes?": GENES,
}
const BUNDLE := {
	"format": TYPE_STRING,
	"version": TYPE_FLOAT,
	"default_genome": GENOME,
	"bots": [{"name": TYPE_STRING, "cell": TYPE_STRING, "genome": GENOME}],
	"mix?": [{"skill": TYPE_STRING, "genome": GENOME, "share": TYPE_FLOAT}],
}


static func fits(value: Variant, shape: Variant) -> bool:
	if shape is int:
		return typeof(value) == shape
	if typeof(value) != typeof(shape):
		return false
	if shape is Array:
		return value.all(fits.bind(shape[0]))
	if "*" in shape:
		return value.values().all(fits.bind(shape["*"]))
	for key: String in shape:
		var field: Variant = value.get(key.trim_suffix("?"))
		if not (field == null and key.ends_with("?")) and not fits(field, shape[key]):
			return false
	return true
