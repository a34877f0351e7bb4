extends Reference


static func role_of(cell: String) -> String:
	return cell.split(":")[0]


static func skill_of(cell: String) -> String:
	return cell.substr(cell.find(":") + 1)


static func all_in(spec: Dictionary) -> Array:
	var cells := []
	for role in spec.roles:
		for skill in spec.skills:
			cells.append(role + ":" + skill)
	return cells
