/** A made-up game of two sides, in which each role beats the next in a circle, and the first seat is worth 10 points. */
import { seededRandom } from "../../model/math/random.ts";
import { meetingOf } from "../../model/versus.ts";
import type { Elites, Trial } from "../../questions/question.ts";
import { botWith, madeUpElites, type Play } from "./simulation.ts";

/** The chance that a beats b, b beats c, and c beats a. */
export type Circle = [number, number, number];

/** Three elites, who are also the epoch's opponents. */
export function circleElites(): Elites {
  const { spec, ...rest } = madeUpElites({ kind: "win", label: "wins", unit: "" }, 3);
  const elites = spec.roles.map((role, at) => botWith(`${role}:s`, (at + 1) / 10));
  const opponents = elites.map(({ genome }, at) => ({ genome, share: 1, role: spec.roles[at] }));
  return { ...rest, spec: { ...spec, versus: { opponents } }, elites };
}

/** It takes a cell or a role. */
export function chanceOf(circle: Circle, own: string, other: string): number {
  const [a = 0, b = 0] = [own, other].map((name) => "abc".indexOf(name.charAt(0)));
  return a === b ? 0.5 : (a + 1) % 3 === b ? (circle[a] ?? 0) : 1 - (circle[b] ?? 0);
}

/** Runs with the same seed and the same `luck` throw the same dice. */
export function circleGame(
  { spec }: Elites,
  circleOf: (trial: Trial) => Circle,
  luck: (trial: Trial) => string,
): Play {
  return (trial) => {
    const { bot, seed, meeting = meetingOf(spec, bot.cell, seed) } = trial;
    const chance = chanceOf(circleOf(trial), bot.cell, meeting?.opponent.role ?? "");
    return Number(seededRandom(luck(trial), seed).chance(chance + (meeting?.seat === 0 ? 0.05 : -0.05)));
  };
}
