import json, random, sys

def play(genes, skill, seed, max_ticks):
    """A small dungeon. Put one run of your own game here."""
    dice = random.Random(seed)
    health, rooms, fights = 100, 0, 0
    while health > 0 and rooms < max_ticks:
        rooms += 1
        fight = dice.random() < 0.5 + genes["aggression"] - genes["haste"]
        fights += fight
        error = abs(genes["caution"] - (0.8 if fight else 0.5))
        health -= dice.random() * (2 + 20 * error) * (1 if skill == "expert" else 2)
    role = "fighter" if 2 * fights > rooms else "runner"
    return {"survival_s": rooms, "role": role, "capped": health > 0}

for line in sys.stdin:
    job = json.loads(line)
    outcome = play(job["genome"]["genes"], job["skill"], job["seed"], job.get("max_ticks", 1000))
    print(json.dumps({"job_id": job["job_id"], **outcome}), flush=True)
