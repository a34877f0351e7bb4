import { createHash } from "node:crypto";
import { createInterface } from "node:readline";

/** A small dungeon. Put one run of your own game here. */
function play(genes, skill, seed, maxTicks) {
  let rolls = 0;
  const dice = () => createHash("sha256").update(`${seed} ${rolls++}`).digest().readUInt32BE() / 2 ** 32;
  let [health, rooms, fights, potions] = [100, 0, 0, 0];
  while (health > 0 && rooms < maxTicks) {
    rooms++;
    const fight = dice() < genes.aggression;
    fights += fight;
    let danger = 2 + Math.abs(genes.lookahead - 4) + 20 * Math.abs(genes.caution - (fight ? 0.8 : 0.5));
    danger += genes.weapon === (fight ? "staff" : "bow") ? 0 : 1;
    danger += dice() < genes.blunder ? 30 : 0;
    health -= dice() * danger * (skill === "expert" ? 1 : 2);
    if (genes.drinks && health < 30 && potions < 2) [health, potions] = [health + 20, potions + 1];
  }
  return { value: rooms, measures: { fights: fights / rooms }, metrics: { potions }, capped: health > 0 };
}

for await (const line of createInterface({ input: process.stdin })) {
  const { job_id, genome, skill, seed, max_ticks = 1000 } = JSON.parse(line);
  console.log(JSON.stringify({ job_id, ...play(genome.genes, skill, seed, max_ticks) }));
}
