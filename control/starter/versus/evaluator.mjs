import { createHash } from "node:crypto";
import { createInterface } from "node:readline";

/** What the game does today. A job names only the knobs that differ from this. */
const KNOBS = { militia_damage: 4, knights_damage: 6, ogres_damage: 22, knights_armour: 2.5, bandage: 3 };
/** The health of each soldier of an army. */
const TROOPS = { militia: [3, 3, 3, 3, 3], knights: [9, 9], ogres: [26] };
const TURNS = 24;

/** Two armies take turns to strike. Gives the seat that won, or null for a draw. Put one match of your own game here. */
function play(bots, knobs, seed) {
  let state = createHash("sha256").update(`${seed}`).digest().readUInt32BE();
  const dice = () => {
    state = (state * 1664525 + 1013904223) % 2 ** 32;
    return state / 2 ** 32;
  };
  const armies = bots.map(({ troops }) => [...TROOPS[troops]]);
  for (let turn = 0; turn < TURNS; turn++) {
    const seat = turn % 2;
    const [bot, own, foes] = [bots[seat], armies[seat], armies[1 - seat]];
    const full = TROOPS[bot.troops][0];
    const armour = bots[1 - seat].troops === "knights" ? knobs.knights_armour : 0;
    for (const [soldier, health] of own.entries()) {
      if (health < bot.caution * full) own[soldier] = Math.min(full, health + knobs.bandage);
      else if (dice() < 0.8 - 0.3 * bot.fury) {
        const target =
          dice() < bot.focus ? foes.indexOf(Math.min(...foes)) : Math.floor(dice() * foes.length);
        // Armour blunts every blow, and a blow fells one soldier at most.
        foes[target] -= Math.max(0, knobs[`${bot.troops}_damage`] * (1 + bot.fury / 2) * dice() - armour);
        if (foes[target] <= 0) foes.splice(target, 1);
        if (foes.length === 0) return seat;
      }
    }
  }
  return null;
}

for await (const line of createInterface({ input: process.stdin })) {
  const { job_id, genome, opponent, seat, knobs, seed } = JSON.parse(line);
  const [own, other] = [genome.genes, opponent.genome.genes];
  const winner = play(seat === 0 ? [own, other] : [other, own], { ...KNOBS, ...knobs }, seed);
  // The answer is about the job's own genome, whichever seat it had.
  console.log(
    JSON.stringify({ job_id, value: winner === null ? 0.5 : Number(winner === seat), role: own.troops }),
  );
}
