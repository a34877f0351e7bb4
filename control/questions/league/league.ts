/**
 * Policy-space response oracles (Lanctot et al., 2017). In each round the bots learn a best reply to the mix. That joins the members,
 * the members play one another, and the equilibrium of their table is the next mix.
 */
import * as z from "zod";
import { cellOf, splitCell } from "../../model/cell.ts";
import { identify } from "../../model/genes/genome.ts";
import { seededRandom } from "../../model/math/random.ts";
import { merge, NO_SAMPLES } from "../../model/math/statistics.ts";
import { sum } from "../../model/math/vector.ts";
import { signOf } from "../../model/objective.ts";
import { mixOf } from "../../model/versus.ts";
import { Genome } from "../../protocol/genome.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Elite } from "../../protocol/personas.ts";
import type { Spec } from "../../protocol/spec.ts";
import { bothSeats, FIRST_SEED, type Outcome, type Trial } from "../question.ts";
import { within } from "../statistics/effect.ts";
import { leadIn, likelyShares } from "../statistics/equilibrium.ts";
import { estimateOf, intervalOf, LEAST_SAMPLES } from "../statistics/estimate.ts";
import { ALPHA } from "../statistics/looks.ts";

const Member = z.object({
  name: z.string(),
  role: z.string(),
  skill: z.string(),
  genome: Genome,
  share: z.number(),
});
type Member = z.infer<typeof Member>;

const Figure = z.object({ mean: z.number(), low: z.number().nullable(), high: z.number().nullable() });

/** All that a league remembers. Members are known by their place in the list. */
export const League = z.object({
  version: z.literal(1),
  members: z.array(Member),
  /** By "a b", where a is the later member: its lead in each of their matches. */
  leads: z.record(z.string(), z.object({ samples: z.int(), mean: z.number(), m2: z.number() })),
  matches: z.int(),
  /** `best_reply` is the replies' score against the mix, and `gain` their lead over it. */
  rounds: z.array(z.object({ epoch: z.int(), best_reply: Figure, gain: Figure, failed_runs: z.int() })),
  /** While the last round is not over: its best replies, how many steps of matches it has played, and their runs. */
  open: z.object({ epoch: z.int(), replies: z.array(z.int()), steps: z.int(), runs: z.int() }).optional(),
});
export type League = z.infer<typeof League>;

/** Two members. In a match each is the job's own bot on one seed, from both seats, since an answer has only that bot's score. */
export type Match = [number, number];
const RUNS_IN_A_MATCH = 4;

/** Of a round's runs, this share is for matches. The first step of those measures the replies against the mix. */
const MATCH_SHARE = 0.25;
const STEPS = { count: 6, first: 0.3 };
/** The table's errors are taken to be so many times as large. That broadens the mix, which must also stand up to bots that no round has found. */
const CAUTION = 2;
/** Matches take so many seeds in turn. */
const SEEDS = 200_000_000;
/** A smaller share is more likely luck than worth shipping. */
const LEAST_SHARE = 0.01;
/** A member with no share gets matches as if it had this one, in case it was only unlucky. */
const DOUBTED_SHARE = 0.02;

/** Each adds a member, and the table grows with their square. */
export const MOST_ROUNDS = 100;

/** Enough for an interval, and as many again for the table. */
function leastForMatches({ skills }: Spec): number {
  return 2 * RUNS_IN_A_MATCH * (LEAST_SAMPLES + skills.length - 1);
}

export const leastRuns = (spec: Spec): number => 2 * leastForMatches(spec);

/** How many of a round's runs are for matches. */
export function runsForMatches(spec: Spec, runs: number): number {
  return Math.max(leastForMatches(spec), Math.floor(MATCH_SHARE * runs));
}

/** It starts from the opponents of the spec. */
export function newLeague(spec: Spec): League {
  const members = mixOf(spec).map(({ role = spec.roles[0] ?? "", ...bot }) => ({ ...bot, role }));
  return { version: 1, members, leads: {}, matches: 0, rounds: [] };
}

/** Opens a round with the best of each skill's elites. */
export function withReplies(
  league: League,
  spec: Spec,
  epoch: number,
  elites: Pick<Elite, "cell" | "name" | "genome" | "score_s">[],
): League {
  const members = [...league.members];
  const ranked = elites.toSorted((a, b) => signOf(spec.objective) * (b.score_s - a.score_s));
  const replies = spec.skills.flatMap((skill) => {
    const best = ranked.find(({ cell }) => splitCell(cell).skill === skill);
    if (!best) return [];
    const [{ role }, { name, genome }] = [splitCell(best.cell), best];
    const known = members.findIndex(
      (own) =>
        own.skill === skill && own.role === role && identify(own.genome).hash === identify(genome).hash,
    );
    // Each epoch numbers its bots from 1 again.
    const dated = `${name} of epoch ${epoch}`;
    const own = dated.length <= LIMITS.labelLength ? dated : name;
    return known >= 0 ? known : members.push({ name: own, role, skill, genome, share: 0 }) - 1;
  });
  return { ...league, members, open: { epoch, replies, steps: 0, runs: 0 } };
}

const keyOf = ([a, b]: Match): string => `${Math.max(a, b)} ${Math.min(a, b)}`;

function placesAt({ members }: League, skill?: string): number[] {
  return members.flatMap((member, place) => (member.skill === skill ? place : []));
}

/** Each member's share in the equilibrium of its skill. A pair with few matches is expected to be even, within what other pairs differ by. */
function sharesOf(league: League, { skills }: Spec, draws: number): number[] {
  const played = Object.values(league.leads);
  const noise =
    sum(played.map(({ m2 }) => m2)) / (sum(played.map(({ samples }) => samples - 1)) || 1) || 1e-12;
  const spread = sum(played.map(({ mean }) => mean ** 2)) / (played.length || 1) || 1;
  const shares = league.members.map(() => 0);
  for (const places of skills.map((skill) => placesAt(league, skill))) {
    const leadOf = (a: number, b: number) => {
      const { samples, mean } = league.leads[keyOf([places[a] ?? 0, places[b] ?? 0])] ?? NO_SAMPLES;
      const weight = samples + noise / spread;
      return { mean: (mean * samples) / weight, error: CAUTION * Math.sqrt(noise / weight) };
    };
    const found = likelyShares(places.length, leadOf, seededRandom("shares", league.matches), draws);
    for (const [at, place] of places.entries()) shares[place] = found[at]?.share ?? 0;
  }
  return shares;
}

/** The open round's next matches, where it may play `runs` in all. There are none once it has had its steps, or its runs. */
export function nextMatches(league: League, spec: Spec, runs: number): Match[] {
  const { members, open } = league;
  if (!open || open.steps >= STEPS.count) return [];
  const part = open.steps === 0 ? STEPS.first : 1 / (STEPS.count - open.steps);
  const count = Math.ceil(part * Math.floor((runs - open.runs) / RUNS_IN_A_MATCH));
  const random = seededRandom("matches", league.matches);
  if (open.steps === 0) {
    const matchOf = (reply: number): Match => [
      reply,
      random.weighted(placesAt(league, members[reply]?.skill), (place) => members[place]?.share ?? 0),
    ];
    return Array.from(
      { length: Math.max(count / open.replies.length, Math.ceil(LEAST_SAMPLES / open.replies.length)) },
      () => open.replies.map(matchOf),
    ).flat();
  }

  // An error in a pair's lead misjudges each of the two by the other's share, and that matters as far as it has a share itself.
  const shares = sharesOf(league, spec, 100).map((share) => share + DOUBTED_SHARE);
  const pairs = spec.skills
    .map((skill) => placesAt(league, skill))
    .flatMap((places) => places.flatMap((a, at) => places.slice(0, at).map((b): Match => [a, b])))
    .map((match) => {
      const [p = 0, q = 0] = match.map((place) => shares[place]);
      return { match, need: Math.sqrt(p * q * (p + q)), played: league.leads[keyOf(match)]?.samples ?? 0 };
    });
  return Array.from({ length: pairs.length > 0 ? count : 0 }, () => {
    const next = pairs.reduce((most, pair) =>
      pair.need / (pair.played + 1) > most.need / (most.played + 1) ? pair : most,
    );
    next.played++;
    return next.match;
  });
}

export function trialsOf({ members, matches: before }: League, matches: Match[]): Trial[] {
  const bots = members.map(({ role, skill, name, genome }) => ({
    cell: cellOf(role, skill),
    name,
    genome,
    genome_hash: "",
  }));
  return matches.flatMap((match, index) =>
    [match, match.toReversed()].flatMap(([a = 0, b = 0], turn) => {
      const [own, other] = [bots[a], bots[b]];
      const seed = FIRST_SEED.league + ((2 * (before + index) + turn) % SEEDS);
      return own && other ? bothSeats("league", own, other, seed) : [];
    }),
  );
}

/** Takes in a step's outcomes, in the order of `trialsOf`. */
export function withOutcomes(
  league: League,
  { objective }: Spec,
  matches: Match[],
  outcomes: readonly Outcome[],
): League {
  const { open, rounds } = league;
  if (!open) return league;
  const values = outcomes.map(({ result }) => ("value" in result ? result.value : NaN));
  const ended = matches.flatMap((match, index) => {
    const scores = values.slice(RUNS_IN_A_MATCH * index, RUNS_IN_A_MATCH * (index + 1));
    const lead = leadIn(scores, signOf(objective));
    return Number.isNaN(lead) ? [] : { match, lead, score: sum(scores.slice(0, 2)) / 2 };
  });
  const leads = { ...league.leads };
  for (const { match, lead } of ended) {
    const [key, side] = [keyOf(match), Math.sign(match[0] - match[1])];
    if (side !== 0) leads[key] = merge(leads[key] ?? NO_SAMPLES, { samples: 1, mean: side * lead, m2: 0 });
  }

  const half = (objective.max - objective.min) / 2;
  const ranges = { score: objective, lead: { min: -half, max: half } };
  const figureOf = (field: "score" | "lead"): z.infer<typeof Figure> => {
    const estimate = estimateOf(
      ended.map((each) => each[field]),
      objective.kind === "win" ? 0.5 : 0,
    );
    return {
      mean: estimate.mean,
      low: null,
      high: null,
      ...within(ranges[field], intervalOf(estimate, ALPHA)),
    };
  };
  // Only a round's first step plays the replies against the mix, so later steps keep its figures.
  const round = rounds.find(({ epoch }) => epoch === open.epoch) ?? {
    epoch: open.epoch,
    best_reply: figureOf("score"),
    gain: figureOf("lead"),
    failed_runs: 0,
  };
  return {
    ...league,
    leads,
    matches: league.matches + matches.length,
    rounds: [
      ...rounds.filter((other) => other !== round),
      { ...round, failed_runs: round.failed_runs + values.filter(Number.isNaN).length },
    ],
    open: { ...open, steps: open.steps + 1, runs: open.runs + outcomes.length },
  };
}

/** Ends the round, with the equilibrium of all members as the new mix. */
export function closed({ open, ...league }: League, spec: Spec): League {
  const shares = sharesOf(league, spec, 400);
  const kept = spec.skills.map((skill) =>
    placesAt(league, skill)
      .sort((a, b) => (shares[b] ?? 0) - (shares[a] ?? 0))
      .filter(
        (place, rank) =>
          rank === 0 ||
          (rank + 1 <= LIMITS.opponents / spec.skills.length && (shares[place] ?? 0) >= LEAST_SHARE),
      ),
  );
  const members = league.members.map((member, place) => {
    const peers = kept.find((places) => places.includes(place));
    const share = peers ? (shares[place] ?? 0) / sum(peers.map((peer) => shares[peer] ?? 0)) : 0;
    return { ...member, share };
  });
  return { ...league, members };
}

/** The members that have a share, the largest first. */
export function currentMix({ members }: League): Member[] {
  return members.filter(({ share }) => share > 0).sort((a, b) => b.share - a.share);
}
