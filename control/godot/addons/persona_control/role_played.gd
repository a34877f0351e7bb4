extends Reference


# The role whose share of the cards taken most exceeds its share of the cards offered, so that a role does not
# win by being dealt often. A tie goes to the target if it is among the tied, else to the first role.
static func among(roles: Array, target: String, taken: Dictionary, offered: Dictionary) -> String:
	var all_taken := 0.0
	var all_offered := 0.0
	for role in roles:
		all_taken += taken.get(role, 0)
		all_offered += offered.get(role, 0)
	if all_taken == 0.0:
		return target
	if all_offered == 0.0:
		all_offered = 1.0

	var played := target
	var most := -INF
	for role in roles:
		# The difference of the two shares, times both totals: whole numbers, so that ties are exact.
		var excess: float = taken.get(role, 0) * all_offered - offered.get(role, 0) * all_taken
		if excess > most or (excess == most and role == target):
			played = role
			most = excess
	return played
