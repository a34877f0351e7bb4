extends Reference

const Cell := preload("cell.gd")
const RolePlayed := preload("role_played.gd")


# What is posted for a plan and the game's outcome. The Worker checks the values.
static func of(plan: Dictionary, outcome: Dictionary) -> Dictionary:
	var result: Dictionary = plan.origin.duplicate()
	for field in ["epoch", "job_id", "job", "genome", "seed", "parent_id", "generation"]:
		result[field] = plan.get(field)
	for field in ["survival_s", "gold", "capped"]:
		result[field] = outcome.get(field)
	result.cell = role_in(outcome, plan.roles, Cell.role_of(plan.cell)) + ":" + Cell.skill_of(plan.cell)
	result.target_cell = plan.cell
	return result


# The role that an outcome counts for.
static func role_in(outcome: Dictionary, roles: Array, target: String) -> String:
	if outcome.get("role"):
		return str(outcome.role)
	var taken: Dictionary = outcome.taken if outcome.get("taken") else {}
	var offered: Dictionary = outcome.offered if outcome.get("offered") else {}
	return RolePlayed.among(roles, target, taken, offered)
