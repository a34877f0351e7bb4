/** Whether a game of two sides reads `opponent` and `seat`. It plays pairs of runs that differ in only one of them. */

import { splitCell } from "../../model/cell.ts";
import { axesOf } from "../../model/genes/gene-space.ts";
import { fromPoint } from "../../model/genes/genome.ts";
import { seededRandom } from "../../model/math/random.ts";
import { seatOf } from "../../model/versus.ts";
import { SEED_RANGE } from "../../protocol/jobs.ts";
import type { Game } from "../evaluator/game.ts";
import { agree } from "../evaluator/leaks.ts";
import { type Playable, playAll } from "../evaluator/slots.ts";
import type { Ending } from "../terminal/ending.ts";
import { warn } from "../terminal/output.ts";

const FIELDS = ["opponent", "seat"] as const;
/**
 * The pairs of each round. One changed result clears a field, so most games need only the first. A field that decides one game in
 * ten changes none of all 64 about once in a thousand checks.
 */
const ROUNDS = [4, 12, 48];
const FEWEST_PAIRS = 32;

/** `pairs` counts those in which both runs finished. */
export type SidesCheck = Record<(typeof FIELDS)[number], { pairs: number; changed: number }>;

/** Both bots are random genomes, since the default one may beat all of those, and against itself may do the same from either seat. */
export async function checkSides(
  game: Game,
  run: Omit<Playable, "job_id" | "seed" | "genome">,
  ending: Ending,
): Promise<SidesCheck> {
  const check = { opponent: { pairs: 0, changed: 0 }, seat: { pairs: 0, changed: 0 } };
  const random = seededRandom("sides");
  const anyGenome = () => fromPoint(run.spec, axesOf(run.spec).map(random.uniform));
  const anyOpponent = () => ({ genome: anyGenome(), ...splitCell(run.cell) });
  for (const size of ROUNDS) {
    const open = FIELDS.filter((field) => check[field].changed === 0);
    const pairs = Array.from({ length: size }, () => {
      const seed = SEED_RANGE + random.below(SEED_RANGE);
      const meeting = { opponent: anyOpponent(), seat: seatOf(seed) };
      const other = { opponent: anyOpponent(), seat: meeting.seat ? 0 : 1 };
      const job = { ...run, genome: anyGenome(), job_id: `check-${seed}`, seed, meeting };
      return open.map((field) => {
        const twin = {
          ...job,
          job_id: `${job.job_id}-${field}`,
          meeting: { ...meeting, [field]: other[field] },
        };
        return { field, jobs: [job, twin] };
      });
    }).flat();
    const answers = await playAll(game, [...new Set(pairs.flatMap(({ jobs }) => jobs))], ending, warn);
    for (const { field, jobs } of pairs) {
      const [first, second] = jobs
        .map((job) => answers.get(job))
        .map((answer) => answer && "outcome" in answer && answer.outcome);
      if (!first || !second) continue;
      check[field].pairs++;
      check[field].changed += Number(!agree(first, second));
    }
  }
  return check;
}

const ADVICE = {
  opponent: "Have opponent.genome play the other side, or bots learn against whoever is built in.",
  seat: "Have the job's own genome move first when seat is 0, and second when it is 1. If the two sides are alike, nothing is wrong.",
};

export function describeSides(check: SidesCheck | null): string[] {
  if (!check) return ["Whether the game reads opponent and seat can be checked only once it is repeatable."];
  return FIELDS.map((field) => {
    const { pairs, changed } = check[field];
    if (changed > 0)
      return `The game reads ${field}: another changed the result on ${changed} of ${pairs} seeds.`;
    return pairs < FEWEST_PAIRS
      ? `Too few runs finished to tell whether the game reads ${field}.`
      : `warning: The game seems to ignore ${field}: another changed the result on none of ${pairs} seeds. ${ADVICE[field]}`;
  });
}
