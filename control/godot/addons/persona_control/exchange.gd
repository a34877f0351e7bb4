extends HTTPRequest
# One request, since an HTTPRequest takes one at a time. It is polled each frame and uses no thread, because
# cancelling a threaded request blocks until the server answers.

# Carries {status, headers, text}, or {problem}.
signal ended(response)

# A request needs several frames, so one long frame, such as a level loading, must not use up its time.
const LONGEST_FRAME_MS := 250
const CHUNK_BYTES := 1 << 18
const PROBLEMS := {
	HTTPRequest.RESULT_CANT_RESOLVE: "its name is unknown",
	HTTPRequest.RESULT_CANT_CONNECT: "no connection",
	HTTPRequest.RESULT_SSL_HANDSHAKE_ERROR: "the TLS handshake failed",
	HTTPRequest.RESULT_REDIRECT_LIMIT_REACHED: "it redirects elsewhere",
}

var _left_ms := 0
var _last_frame_ms := 0


# `ended` follows, never before this returns.
func begin(url: String, headers: PoolStringArray, body: String, timeout_ms: int) -> void:
	# The built-in timeout is a Timer, which Engine.time_scale would stretch or shrink.
	_left_ms = timeout_ms
	_last_frame_ms = OS.get_ticks_msec()
	download_chunk_size = CHUNK_BYTES
	# A redirect would carry the key to another host.
	max_redirects = 0
	connect("request_completed", self, "_on_completed")
	if request(url, headers, true, HTTPClient.METHOD_POST if body else HTTPClient.METHOD_GET, body) != OK:
		call_deferred("abandon", "the request could not start")


func abandon(problem: String) -> void:
	cancel_request()
	_end({"problem": problem})


func _process(_delta: float) -> void:
	var now := OS.get_ticks_msec()
	_left_ms -= int(min(now - _last_frame_ms, LONGEST_FRAME_MS))
	_last_frame_ms = now
	if _left_ms <= 0:
		abandon("no answer in time")


func _on_completed(result: int, status: int, headers: PoolStringArray, body: PoolByteArray) -> void:
	if result == RESULT_SUCCESS:
		_end({"status": status, "headers": headers, "text": body.get_string_from_utf8()})
	else:
		_end({"problem": PROBLEMS.get(result, "the connection broke")})


func _end(response: Dictionary) -> void:
	if not is_queued_for_deletion():
		queue_free()
		emit_signal("ended", response)
