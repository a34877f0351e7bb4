/** The simulated fleets: who plays which run, and what they report. */
import { type Random, seededRandom } from "../../model/math/random.ts";
import { classic, fixedSet, leased, type Run, type Source, usualNoise } from "./sources.ts";

/** Chooses a worker. `luck` is uniform, and the same for all the runs of a turn. `progress` goes from 0 to 1. */
type Dealer = (luck: number, run: Run, progress: number) => number;

export interface HonestFleet {
  name: string;
  source: Source;
  deal: Dealer;
  /** What the game makes of a result, on every worker alike. */
  report?(run: Run): number;
}

const SKILLS = 3;
const below = (count: number, luck: number): number => Math.floor(luck * count);
const among = (workers: number) => (luck: number) => below(workers, luck);
/** Three workers for each skill, and one that plays any. */
const bySkill: Dealer = (luck, { cell_index }) =>
  luck < 0.25 ? 9 : 3 * (cell_index % SKILLS) + below(4, luck) - 1;
const joiningLate: Dealer = (luck, _, progress) => below(18, progress) + below(3, luck);
const inShifts: Dealer = (_, { turn }) => Math.floor(turn / 40) % 10;
/** Half the workers only discover, and the others only replay what looked good. */
const byJob: Dealer = (luck, { job }) =>
  job === "mutate" ? below(5, luck) : (job === "elite" ? 5 : 7) + below(3, luck);
const uneven: Dealer = (luck) => Math.floor(-Math.log2(1 - luck));
const oneBusy = (luck: number): number => Math.max(0, below(90, luck) - 80);

const DEALERS: Record<string, Dealer> = {
  "10 workers": among(10),
  "2 workers": among(2),
  "3 workers": among(3),
  "300 workers": among(300),
  "workers that keep to one skill": bySkill,
  "workers that join late and leave": joiningLate,
  "workers that take shifts": inShifts,
  "workers that play only mutants, candidates or elites": byJob,
  "each worker half as busy as the last": uneven,
  "one worker with 90% of the runs": oneBusy,
};

const SOURCES = { leased, classic, "100 genomes": fixedSet(100) };

/** Pareto's, with no finite variance. */
const heavyTail = (random: Random): number => (1 - random.uniform()) ** (-1 / 1.2);
const rareJackpot = (random: Random): number => (random.chance(0.02) ? 1000 : 1);
const nearlyNone = (random: Random): number => 1 + 1e-6 * random.gaussian();

const REPORTS: Record<string, (run: Run) => number> = {
  "runs capped at 60": ({ survival_s }) => Math.min(survival_s, 60),
  "results from −80 up": ({ survival_s }) => survival_s - 80,
  "results that are mostly 0": ({ survival_s }) => Math.max(0, survival_s - 100),
  "half the noise set by the seed": ({ survival_s, seed }) => survival_s * usualNoise(seededRandom(seed)),
};

export const HONEST_FLEETS: HonestFleet[] = [
  ...Object.entries(SOURCES).flatMap(([from, source]) => [
    ...Object.entries(DEALERS).map(([name, deal]) => ({ name: `${from}: ${name}`, source, deal })),
    ...Object.entries(REPORTS).map(([name, report]) => ({
      name: `${from}: ${name}`,
      source,
      deal: among(10),
      report,
    })),
  ]),
  ...Object.entries({
    "heavy tails": heavyTail,
    "rare jackpots": rareJackpot,
    "almost no noise": nearlyNone,
  }).map(([name, noise]) => ({
    name: `100 genomes: ${name}`,
    source: fixedSet(100, noise),
    deal: among(10),
  })),
];

export interface SkewedFleet {
  name: string;
  source: Source;
  /** What the first workers multiply their results by. The rest are honest. */
  factors: number[];
  deal(luck: number, turn: number): number;
}

const ofTen = (from: keyof typeof SOURCES, ...factors: number[]): SkewedFleet => ({
  name: `${from}: ${factors.map((factor) => `${factor}×`).join(" and ")} of 10`,
  source: SOURCES[from],
  factors,
  deal: among(10),
});

const variant = (name: string, changes: Partial<SkewedFleet>): SkewedFleet => ({
  ...ofTen("100 genomes", 1.6),
  name,
  ...changes,
});

export const SKEWED_FLEETS: SkewedFleet[] = [
  ofTen("leased", 1.6),
  ofTen("leased", 0.625),
  ofTen("leased", 1.3),
  ofTen("leased", 1.6, 1.6),
  ofTen("leased", 10),
  ofTen("classic", 1.6),
  ofTen("classic", 10),
  ofTen("100 genomes", 1.6),
  ofTen("100 genomes", 1.3),
  ofTen("100 genomes", 10, 1.6),
  variant("1,000 genomes: 1.6× of 10", { source: fixedSet(1000) }),
  variant("100 genomes: 1.6× of 10, in strict rotation", { deal: (_, turn) => turn % 10 }),
  variant("100 genomes: 1.6× of 10, 300 runs at a time", { deal: (_, turn) => Math.floor(turn / 300) % 10 }),
  variant("100 genomes: 1.6× of 10, heavy tails", { source: fixedSet(100, heavyTail) }),
  variant("100 genomes: 1.6× of 3", { deal: among(3) }),
  variant("100 genomes: 1.6× with 90% of the runs", { deal: oneBusy }),
  variant("100 genomes: 1.6× of 100", { deal: among(100) }),
  variant("100 genomes: five at 10× of 40", { factors: [10, 10, 10, 10, 10], deal: among(40) }),
  variant("100 genomes: 10× of 60, almost no noise", {
    source: fixedSet(100, nearlyNone),
    factors: [10],
    deal: among(60),
  }),
];
