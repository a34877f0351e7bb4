extends Reference

const HEADER := "retry-after:"
const LONGEST_S := 24 * 3600
const MONTHS := ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


# How long the headers ask a client to wait, in seconds or as a date (RFC 9110, 10.2.3). Without one it is 0.
static func wait_ms(headers: PoolStringArray, unix_time: int) -> int:
	for header in headers:
		if header.to_lower().begins_with(HEADER):
			var asked: String = header.to_lower().trim_prefix(HEADER).strip_edges()
			var seconds: float = asked.to_float() if asked.is_valid_float() else _unix_time_of(asked) - unix_time
			return int(clamp(seconds, 0, LONGEST_S) * 1000)
	return 0


# Reads "sun, 06 nov 1994 08:49:37 gmt". Anything else is 0.
static func _unix_time_of(date: String) -> int:
	if not date.match("???, ?? ??? ???? ??:??:?? gmt") or not date.substr(8, 3) in MONTHS:
		return 0
	return OS.get_unix_time_from_datetime({
		"day": int(date.substr(5, 2)),
		"month": MONTHS.find(date.substr(8, 3)) + 1,
		"year": int(date.substr(12, 4)),
		"hour": int(date.substr(17, 2)),
		"minute": int(date.substr(20, 2)),
		"second": int(date.substr(23, 2)),
	})
