extends Node
# Calls one archive of a Worker. A call gives {ok: true, body, text} or {ok: false, code, error}. A failure
# that is not the Worker's own, such as a dead network or a proxy's page, has the code `unavailable`.

signal _ticked

const Exchange := preload("exchange.gd")
const Json := preload("json.gd")
const RetryAfter := preload("retry_after.gd")
const Wire := preload("wire.gd")

const SWITCHED_OFF := "The client is switched off."
const CODES_BY_STATUS := {413: "too_large", 429: "rate_limited"}

var enabled := true setget set_enabled
var url: String

var _settings: Dictionary
var _quiet_until_ms := 0
var _quiet_failure := {}


static func failure(code: String, error: String) -> Dictionary:
	return {"ok": false, "code": code, "error": error}


func _init(settings: Dictionary) -> void:
	_settings = settings
	url = settings.url.rstrip("/")


func _process(_delta: float) -> void:
	emit_signal("_ticked")


func set_enabled(value: bool) -> void:
	enabled = value
	if not enabled:
		for exchange in get_children():
			exchange.abandon(SWITCHED_OFF)


# What is left of the last Retry-After. Until it has passed, calls fail without a request.
func quiet_ms() -> int:
	return int(max(0, _quiet_until_ms - OS.get_ticks_msec()))


# Posts `body`, or gets `path` if there is none. A successful answer must fit `shape`.
func send(path: String, shape: Dictionary, body := "") -> Dictionary:
	if not enabled or quiet_ms() > 0:
		var refusal := _quiet_failure if enabled else failure("unavailable", SWITCHED_OFF)
		yield(self, "_ticked")
		return refusal
	var exchange := Exchange.new()
	add_child(exchange)
	var headers := ["Authorization: Bearer " + _settings.key.strip_edges(), "Content-Type: application/json"]
	var address: String = url + path + ("&" if "?" in path else "?") + "archive=" + _settings.archive
	exchange.begin(address, headers, body, _settings.timeout_ms)
	var response: Dictionary = yield(exchange, "ended")
	if not enabled:
		return failure("unavailable", SWITCHED_OFF)
	if "problem" in response:
		return failure("unavailable", "Cannot reach %s: %s." % [url, response.problem])
	var answer = Json.parse_object(response.text)
	if response.status == 200 and Wire.fits(answer, shape):
		return {"ok": true, "body": answer, "text": response.text}
	return _refusal(response, answer)


func _refusal(response: Dictionary, answer) -> Dictionary:
	var refusal := failure(
		CODES_BY_STATUS.get(response.status, "unavailable"),
		"%s answered %d, and not as Persona Control does." % [url, response.status]
	)
	if Wire.fits(answer, Wire.FAILURE):
		refusal = failure(answer.code, answer.error)
	var wait_ms := RetryAfter.wait_ms(response.headers, OS.get_unix_time())
	if wait_ms > quiet_ms():
		_quiet_until_ms = OS.get_ticks_msec() + wait_ms
		_quiet_failure = refusal
	return refusal
