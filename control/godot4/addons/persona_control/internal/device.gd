extends Node
## The part of a client that touches the network and the store. A client that starts switched off
## has none.
##
## It makes plans. A plan is a job as the Worker leases it, with its source, epoch, spec and origin.

signal archive_refreshed
signal trouble(code: String, message: String)

const Run := preload("../run.gd")
const Api := preload("api.gd")
const DeviceMemory := preload("device_memory.gd")
const Genes := preload("genes.gd")
const Outbox := preload("outbox.gd")
const Picker := preload("picker.gd")
const Reply := preload("reply.gd")
const ResultQueue := preload("result_queue.gd")
const Store := preload("store.gd")
const Wire := preload("wire.gd")

const READS := 3
const HASH_LENGTH := 16
const ONLY_LEASED := "This archive is for a game of two sides, in which only a leased job has the right opponent and seat."
const OTHER_LIMIT := "This game's max_ticks is %d, and the epoch's limit is %s. Set it to 0 and obey run.max_ticks."

var api: Api
var memory: DeviceMemory
var outbox: Outbox
var settings: Dictionary

var _picker := Picker.new()
# A learn key may not, which its first try shows.
var _may_look_up := true
# A device that picks its own runs still claims once in each epoch, to agree on the tick limit.
var _claimed_epoch := 0
var _has_refreshed := false


func _init(checked_settings: Dictionary) -> void:
	settings = checked_settings
	api = Api.new(settings)
	# A folder for each Worker, so that results for a test Worker never reach the live one.
	var store := Store.new(settings.folder.path_join(settings.url.sha256_text().left(16)))
	memory = DeviceMemory.new(store, settings.archive)
	outbox = Outbox.new(api, ResultQueue.new(store, settings.archive), settings.queue_limit)
	for part: Object in [memory, outbox, outbox.queue]:
		part.connect(&"trouble", trouble.emit)
	add_child(api)
	add_child(outbox)


## Reads the personas and the spec of one epoch into memory.
func refresh() -> Reply:
	for _read in READS:
		var spec := await api.send("/personas/spec", Wire.SPEC)
		if not spec.ok:
			return _reported(spec)
		var personas := await api.send("/personas", Wire.PERSONAS)
		if not personas.ok:
			return _reported(personas)
		if personas.body.epoch == spec.body.epoch:
			memory.remember(personas, spec)
			if not _has_refreshed:
				_has_refreshed = true
				outbox.queue.adopt(spec.body.get("started_ms"))
			archive_refreshed.emit()
			return personas
	var why: String = "Archive %s keeps starting new epochs." % settings.archive
	return _reported(Reply.new(Reply.UNAVAILABLE, why))


## A leased job, else a local pick, else {reason} when there can be no learning run.
func next_plan() -> Dictionary:
	# Waiting results go first, or their jobs might be leased again. One timeout is enough to wait for.
	var reply := await outbox.flush()
	if reply.code != Reply.UNAVAILABLE:
		reply = await refresh()
	if reply.ok and (settings.claim or _claimed_epoch != memory.view.epoch):
		reply = await _claim()
		if reply.code == "stale_build":
			return {"reason": reply.error}
		if reply.ok and reply.body.jobs and reply.body.epoch == memory.view.epoch and api.enabled:
			return _plan_of(reply.body.jobs[0], Run.Source.SERVER)
	if not api.enabled:
		return {"reason": Api.SWITCHED_OFF}
	if not memory.view:
		return {"reason": "This device has never seen the archive, so it knows no epoch to post to."}
	if "versus" in memory.view.spec:
		return {"reason": ONLY_LEASED}
	var limit: int = memory.view.max_ticks
	if settings.max_ticks and settings.max_ticks != limit:
		return {"reason": OTHER_LIMIT % [settings.max_ticks, str(limit) if limit else "none"]}
	var job := _picker.pick(memory.view, settings.pins)
	job.max_ticks = limit
	if job.job == "pinned":
		memory.forget_pin()
	return _plan_of(job, Run.Source.LOCAL)


## The action is heartbeat or release.
func tell_of_job(action: String, plan: Dictionary) -> void:
	var body := {"worker": plan.origin.worker, "job_ids": [plan.job_id]}
	_reported(await api.send("/personas/jobs/" + action, Wire.SUCCESS, body))


## From memory, else from the Worker. No run depends on it, so a failure is no trouble.
func find_genome(genome_hash: String) -> Dictionary:
	var genome := memory.genome_of(genome_hash)
	# A parent_id is any label that some client posted, so it may not be fit for a path.
	var is_hash := genome_hash.length() == HASH_LENGTH and genome_hash.is_valid_hex_number()
	if not genome and is_hash and _may_look_up:
		var reply := await api.send("/personas/genomes/%s?limit=1" % genome_hash, Wire.FOUND_GENOME)
		_may_look_up = reply.code != "forbidden"
		genome = reply.body.get("genome", {})
	return Genes.typed(memory.view.get("spec", {}), genome) if genome else {}


func _claim() -> Reply:
	var request := _origin().merged({"lease_s": settings.lease_s, "pins": settings.pins})
	request.erase("finder")
	if settings.claim:
		request.versus = true
	else:
		request.only = "limit"
	if settings.max_ticks:
		request.max_ticks = settings.max_ticks
	var reply := await api.send("/personas/jobs/claim", Wire.CLAIM, request)
	if reply.ok:
		_claimed_epoch = int(reply.body.epoch)
		if _claimed_epoch != memory.view.epoch or reply.body.get("max_ticks", 0) != memory.view.max_ticks:
			await refresh()
	return _reported(reply)


func _plan_of(job: Dictionary, source: Run.Source) -> Dictionary:
	var view := memory.view
	var plan := job.merged({"source": source, "epoch": view.epoch, "spec": view.spec})
	plan.origin = _origin()
	plan.genome = Genes.typed(view.spec, job.genome)
	plan.opponent = Genes.typed_opponent(view.spec, job.get("opponent", {}))
	for elite: Dictionary in view.elites:
		if elite.genome_hash == job.genome_hash and elite.cell == job.cell:
			plan.persona = str(elite.get("name", ""))
	return plan


# Who plays a run.
func _origin() -> Dictionary:
	var platform := OS.get_name().to_lower()
	var usual := platform if platform in memory.view.spec.finders else "soak"
	return {
		"finder": settings.finder if settings.finder else usual,
		"worker": settings.worker if settings.worker else memory.worker,
		"build": settings.build,
		"patch_id": settings.patch_id,
	}


func _reported(reply: Reply) -> Reply:
	if api.enabled and not reply.ok:
		trouble.emit(reply.code, reply.error)
	return reply
