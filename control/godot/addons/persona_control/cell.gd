extends Reference


static func role_of(cell: String) -> String:
	return cell.split(":")[0]


static func skill_of(cell: String) -> String:
	return cell.substr(cell.find(":") + 1)


# `Tank-Strong #14`, as the Worker names an elite. capitalize() would also split words and lower the rest.
static func persona_of(cell: String, generation: int) -> String:
	var parts := PoolStringArray()
	for part in [role_of(cell), skill_of(cell)]:
		parts.append(part.left(1).to_upper() + part.substr(1))
	return "%s #%d" % [parts.join("-"), generation]


static func all_in(spec: Dictionary) -> Array:
	var cells := []
	for role in spec.roles:
		for skill in spec.skills:
			cells.append(role + ":" + skill)
	return cells
