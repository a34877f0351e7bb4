import json, random, sys

# What the game does today. A job names only the knobs that differ from this.
KNOBS = {"militia_damage": 4, "knights_damage": 6, "ogres_damage": 22, "knights_armour": 2.5, "bandage": 3}
TROOPS = {"militia": [3] * 5, "knights": [9] * 2, "ogres": [26]}  # The health of each soldier of an army.
TURNS = 24

def play(bots, knobs, seed):
    """Two armies take turns to strike. Gives the seat that won, or None for a draw. Put one match of your own game here."""
    dice = random.Random(seed)
    armies = [list(TROOPS[bot["troops"]]) for bot in bots]
    for turn in range(TURNS):
        seat = turn % 2
        bot, own, foes = bots[seat], armies[seat], armies[1 - seat]
        full = TROOPS[bot["troops"]][0]
        armour = knobs["knights_armour"] if bots[1 - seat]["troops"] == "knights" else 0
        for soldier, health in enumerate(own):
            if health < bot["caution"] * full:
                own[soldier] = min(full, health + knobs["bandage"])
            elif dice.random() < 0.8 - 0.3 * bot["fury"]:
                target = foes.index(min(foes)) if dice.random() < bot["focus"] else dice.randrange(len(foes))
                # Armour blunts every blow, and a blow fells one soldier at most.
                foes[target] -= max(0, knobs[bot["troops"] + "_damage"] * (1 + bot["fury"] / 2) * dice.random() - armour)
                if foes[target] <= 0:
                    del foes[target]
                if not foes:
                    return seat
    return None

for line in sys.stdin:
    job = json.loads(line)
    own, other, seat = job["genome"]["genes"], job["opponent"]["genome"]["genes"], job["seat"]
    winner = play([own, other] if seat == 0 else [other, own], {**KNOBS, **job.get("knobs", {})}, job["seed"])
    # The answer is about the job's own genome, whichever seat it had.
    value = 0.5 if winner is None else int(winner == seat)
    print(json.dumps({"job_id": job["job_id"], "value": value, "role": own["troops"]}), flush=True)
