extends "res://addons/persona_control/evaluator.gd"

# What the game does today. A job names only the knobs that differ from this.
const KNOBS := {
	"militia_damage": 4, "knights_damage": 6, "ogres_damage": 22, "knights_armour": 2.5, "bandage": 3
}
# The health of each soldier of an army.
const TROOPS := {"militia": [3, 3, 3, 3, 3], "knights": [9, 9], "ogres": [26]}
const TURNS := 24
const DRAW := -1


func _play(job: Job) -> Dictionary:
	var other: Dictionary = job.opponent.genes
	var bots := [job.genes, other] if job.seat == 0 else [other, job.genes]
	var winner := _fight(job, bots, KNOBS.merged(job.knobs, true))
	# The answer is about the job's own genome, whichever seat it had.
	return {"value": 0.5 if winner == DRAW else float(winner == job.seat), "role": job.genes.troops}


# Two armies take turns to strike. Gives the seat that won. Put one match of your own game here.
func _fight(job: Job, bots: Array, knobs: Dictionary) -> int:
	var armies := [TROOPS[bots[0].troops].duplicate(), TROOPS[bots[1].troops].duplicate()]
	for turn in TURNS:
		if job.reached_limit(turn):
			break
		var seat := turn % 2
		var bot: Dictionary = bots[seat]
		var own: Array = armies[seat]
		var foes: Array = armies[1 - seat]
		var full: float = TROOPS[bot.troops][0]
		var armour: float = knobs.knights_armour if bots[1 - seat].troops == "knights" else 0
		for soldier in own.size():
			if own[soldier] < bot.caution * full:
				own[soldier] = minf(full, own[soldier] + knobs.bandage)
			elif randf() < 0.8 - 0.3 * bot.fury:
				var target := foes.find(foes.min()) if randf() < bot.focus else randi() % foes.size()
				# Armour blunts every blow, and a blow fells one soldier at most.
				var blow: float = knobs[bot.troops + "_damage"] * (1 + bot.fury / 2) * randf()
				foes[target] -= maxf(0, blow - armour)
				if foes[target] <= 0:
					foes.remove_at(target)
				if foes.is_empty():
					return seat
	return DRAW
