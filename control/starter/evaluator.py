import json, random, sys

# What the game does today. A job names only the knobs that differ from this.
KNOBS = {
    "novice_monster_damage": 2, "novice_trap_damage": 2, "expert_monster_damage": 2, "expert_trap_damage": 2,
    "potion_heal": 20, "potions": 2, "ambushes": True, "armour": "none",
}
ARMOUR = {"none": (1, 1), "leather": (0.9, 1), "plate": (0.7, 1.3)}  # Scales the harm of monsters, and of traps.

def play(genes, knobs, skill, seed, max_ticks):
    """A small dungeon. Put one run of your own game here."""
    dice = random.Random(seed)
    mode = "expert" if skill == "expert" else "novice"
    health, rooms, fights, potions = 100, 0, 0, 0
    while health > 0 and rooms < max_ticks:
        rooms += 1
        fight = dice.random() < genes["aggression"]
        fights += fight
        base = knobs[f"{mode}_monster_damage" if fight else f"{mode}_trap_damage"]
        danger = base + abs(genes["lookahead"] - 4) + 20 * abs(genes["caution"] - (0.8 if fight else 0.5))
        danger += 0 if genes["weapon"] == ("staff" if fight else "bow") else 1
        danger += 30 if dice.random() < genes["blunder"] and knobs["ambushes"] else 0
        danger *= ARMOUR[knobs["armour"]][0 if fight else 1]
        health -= dice.random() * danger * (1 if skill == "expert" else 2)
        if genes["drinks"] and health < 30 and potions < knobs["potions"]:
            health, potions = health + knobs["potion_heal"], potions + 1
    return {"value": rooms, "measures": {"fights": fights / rooms}, "metrics": {"potions": potions}, "capped": health > 0}

for line in sys.stdin:
    job = json.loads(line)
    knobs = {**KNOBS, **job.get("knobs", {})}
    outcome = play(job["genome"]["genes"], knobs, job["skill"], job["seed"], job.get("max_ticks", 1000))
    print(json.dumps({"job_id": job["job_id"], **outcome}), flush=True)
