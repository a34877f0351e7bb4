import { createHash } from "node:crypto";
import { createInterface } from "node:readline";

/** What the game does today. A job names only the knobs that differ from this. */
const KNOBS = {
  novice_monster_damage: 2,
  novice_trap_damage: 2,
  expert_monster_damage: 2,
  expert_trap_damage: 2,
  potion_heal: 20,
  potions: 2,
  ambushes: true,
  armour: "none",
};
/** Scales the harm of monsters, and of traps. */
const ARMOUR = { none: [1, 1], leather: [0.9, 1], plate: [0.7, 1.3] };

/** A small dungeon. Put one run of your own game here. */
function play(genes, knobs, skill, seed, maxTicks) {
  let rolls = 0;
  const dice = () => createHash("sha256").update(`${seed} ${rolls++}`).digest().readUInt32BE() / 2 ** 32;
  const mode = skill === "expert" ? "expert" : "novice";
  let [health, rooms, fights, potions] = [100, 0, 0, 0];
  while (health > 0 && rooms < maxTicks) {
    rooms++;
    const fight = dice() < genes.aggression;
    fights += fight;
    const base = knobs[`${mode}_${fight ? "monster" : "trap"}_damage`];
    let danger = base + Math.abs(genes.lookahead - 4) + 20 * Math.abs(genes.caution - (fight ? 0.8 : 0.5));
    danger += genes.weapon === (fight ? "staff" : "bow") ? 0 : 1;
    danger += dice() < genes.blunder && knobs.ambushes ? 30 : 0;
    danger *= ARMOUR[knobs.armour][fight ? 0 : 1];
    health -= dice() * danger * (skill === "expert" ? 1 : 2);
    if (genes.drinks && health < 30 && potions < knobs.potions)
      [health, potions] = [health + knobs.potion_heal, potions + 1];
  }
  return { value: rooms, measures: { fights: fights / rooms }, metrics: { potions }, capped: health > 0 };
}

for await (const line of createInterface({ input: process.stdin })) {
  const { job_id, genome, knobs, skill, seed, max_ticks = 1000 } = JSON.parse(line);
  const outcome = play(genome.genes, { ...KNOBS, ...knobs }, skill, seed, max_ticks);
  console.log(JSON.stringify({ job_id, ...outcome }));
}
