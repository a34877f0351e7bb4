// How exploitable the league's mix is on Kuhn poker, round by round, beside plain self-play with the same runs. The planner runs in memory.
import { type Random, seededRandom } from "../model/math/random.ts";
import { sum } from "../model/math/vector.ts";
import { meetingOf, type Opponent, opponentsAt } from "../model/versus.ts";
import type { Elite } from "../protocol/personas.ts";
import * as psro from "../questions/league/league.ts";
import { exploitabilityOf, KUHN, playKuhn } from "./questions/kuhn.ts";
import { MemoryServer } from "./search/memory-server.ts";
import { printTable } from "./shared/table.ts";

const [ROUNDS = 20, RUNS = 15_000, TRIES = 4] = process.argv.slice(2).map(Number);
const FOR_MATCHES = psro.runsForMatches(KUHN, RUNS);
const IN_FLIGHT = 32;

type Reply = Pick<Elite, "cell" | "name" | "genome" | "score_s">;

/** One epoch, which starts from the last one's elites and ends with a race, as `evolve` does. */
function learn(opponents: Opponent[], starts: Reply[], runs: number, random: Random): Reply[] {
  const spec = { ...KUHN, versus: { opponents } };
  const server = new MemoryServer(spec, random, undefined, starts);
  for (let played = 0; played < runs; played += IN_FLIGHT) {
    for (const job of server.claim(Math.min(IN_FLIGHT, runs - played), played > 0.9 * runs)) {
      const meeting = meetingOf(spec, job.cell, job.seed);
      if (meeting)
        server.finish(job, { cell: job.cell, survival_s: playKuhn(job.genome, meeting, job.seed) });
    }
  }
  return server.archive.elites.map((elite) => ({ ...elite, name: elite.genome_hash }));
}

function leagueCurve(random: Random): number[] {
  let [league, replies]: [psro.League, Reply[]] = [
    { ...psro.newLeague(KUHN), matches: random.below(1e7) },
    [],
  ];
  return Array.from({ length: ROUNDS }, (_, epoch) => {
    replies = learn(psro.currentMix(league), replies, RUNS - FOR_MATCHES, random);
    league = psro.withReplies(league, KUHN, epoch, replies);
    for (;;) {
      const matches = psro.nextMatches(league, KUHN, FOR_MATCHES);
      if (matches.length === 0) break;
      const outcomes = psro.trialsOf(league, matches).map((trial) => {
        const value = trial.meeting ? playKuhn(trial.bot.genome, trial.meeting, trial.seed) : NaN;
        return { trial, result: { value, role: "", capped: false } };
      });
      league = psro.withOutcomes(league, KUHN, matches, outcomes);
    }
    league = psro.closed(league, KUHN);
    return exploitabilityOf(psro.currentMix(league));
  });
}

/** Each round learns against the last round's bot alone, with all of its runs. */
function selfPlayCurve(random: Random): number[] {
  let [opponents, replies]: [Opponent[], Reply[]] = [opponentsAt(KUHN, ""), []];
  return Array.from({ length: ROUNDS }, () => {
    replies = learn(opponents, replies, RUNS, random);
    opponents = replies.map(({ genome }) => ({ genome, share: 1 }));
    return exploitabilityOf(opponents);
  });
}

const curves = [leagueCurve, selfPlayCurve].map((curveOf) =>
  Array.from({ length: TRIES }, (_, n) => curveOf(seededRandom("report", n))),
);
const textOf = (values: number[]): string =>
  `${(sum(values) / values.length).toFixed(3)} (${Math.min(...values).toFixed(3)} to ${Math.max(...values).toFixed(3)})`;
printTable(
  ["round", "the league's mix", "self-play's last bot"],
  Array.from({ length: ROUNDS }, (_, round) => [
    round + 1,
    ...curves.map((tries) => textOf(tries.map((curve) => curve[round] ?? 0))),
  ]),
);
