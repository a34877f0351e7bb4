import json, random, sys

def play(genes, skill, seed, max_ticks):
    """A small dungeon. Put one run of your own game here."""
    dice = random.Random(seed)
    health, rooms, fights, potions = 100, 0, 0, 0
    while health > 0 and rooms < max_ticks:
        rooms += 1
        fight = dice.random() < genes["aggression"]
        fights += fight
        danger = 2 + abs(genes["lookahead"] - 4) + 20 * abs(genes["caution"] - (0.8 if fight else 0.5))
        danger += 0 if genes["weapon"] == ("staff" if fight else "bow") else 1
        danger += 30 if dice.random() < genes["blunder"] else 0
        health -= dice.random() * danger * (1 if skill == "expert" else 2)
        if genes["drinks"] and health < 30 and potions < 2:
            health, potions = health + 20, potions + 1
    return {"value": rooms, "measures": {"fights": fights / rooms}, "metrics": {"potions": potions}, "capped": health > 0}

for line in sys.stdin:
    job = json.loads(line)
    outcome = play(job["genome"]["genes"], job["skill"], job["seed"], job.get("max_ticks", 1000))
    print(json.dumps({"job_id": job["job_id"], **outcome}), flush=True)
