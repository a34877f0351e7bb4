import { serveWorker } from "../../cli/server/local-worker.ts";
import { cellsOf } from "../../model/cell.ts";
import { defaultGenome } from "../../model/genes/genome.ts";
import { seededRandom } from "../../model/math/random.ts";
import { aggregateOf } from "../../model/math/statistics.ts";
import { EventsAnswer } from "../../protocol/events.ts";
import type { Elite } from "../../protocol/personas.ts";
import { ARENA } from "./arena.ts";
import { classic } from "./classic.ts";
import { cmaEs } from "./cma-es.ts";
import { extractMe } from "./extract-me.ts";
import { type GuidedSearch, guided } from "./guided.ts";
import { LANDER } from "./lander.ts";
import type { Search } from "./search.ts";
import { FRESH_SEEDS, type Holding, type Task } from "./task.ts";
import { makeWorld, WORLDS } from "./worlds.ts";

/** One search of one task on one seed. */
export interface Trial {
  /** A world, `lander`, `arena`, or `flat`, in which genes have no effect. */
  task: string;
  method: "classic" | "extract-me" | "cma-es" | "guided" | "guided with priors";
  /** Extract-ME's step, or CMA-ES's population and first step. */
  settings: number[];
  seed: string;
  /** The numbers of runs at which the elites are judged. */
  marks: number[];
}

/** What the server said of one elite, against the truth. */
export interface Claimed {
  meanError: number;
  verifiedError: number | null;
  covered: boolean | null;
}

export interface TrialResult extends Trial {
  qualities: number[];
  /** By mark, in worlds. */
  claims?: Claimed[][];
  judges?: { judged: number; crowned: number };
}

const PRIOR_RUNS = 5000;
const KEY = "bench";

function taskOf(name: string, seed: string, family = seed): Task {
  if (name === "lander") return LANDER;
  if (name === "arena") return ARENA;
  const shape = Object.entries({ ...WORLDS, flat: { start: 1 } }).find(([world]) => world === name)?.[1];
  if (!shape) throw new Error(`there is no task named ${name}`);
  return makeWorld(shape, `${name} ${seed}`, `${name} ${family}`);
}

async function elitesAt<T extends Holding>(
  marks: number[],
  search: Pick<Search, "step"> & { elites(): T[] | Promise<T[]> },
): Promise<T[][]> {
  const found: T[][] = [];
  let played = 0;
  for (const mark of marks) {
    while (played < mark) played += await search.step(mark - played);
    found.push(await search.elites());
  }
  return found;
}

/** The mean over all cells, empty ones included. */
function qualityOf(task: Task, elites: Holding[]): number {
  const worths = cellsOf(task.spec).map((cell) => {
    const elite = elites.find((holding) => holding.cell === cell);
    return task.worth(elite && task.truth(elite.genome, cell), cell);
  });
  return aggregateOf(worths).mean;
}

export async function runTrial(trial: Trial): Promise<TrialResult> {
  const task = taskOf(trial.task, trial.seed);
  if (trial.method === "guided" || trial.method === "guided with priors") return runGuided(trial, task);
  const [first = 0, second = 0] = trial.settings;
  const method = { classic, "extract-me": extractMe(first), "cma-es": cmaEs(first, second) }[trial.method];
  const found = await elitesAt(trial.marks, method(task, seededRandom("search", trial.seed)));
  return { ...trial, qualities: found.map((elites) => qualityOf(task, elites)) };
}

/** Each trial has a Worker of its own, so that no fleet prior passes between them. */
async function runGuided(trial: Trial, task: Task): Promise<TrialResult> {
  const worker = await serveWorker({ key: KEY });
  try {
    if (trial.method === "guided with priors") {
      const sibling = taskOf(trial.task, `before ${trial.seed}`, trial.seed);
      await elitesAt([PRIOR_RUNS], await guided(sibling, worker.url, KEY, "sibling"));
    }
    const search = await guided(task, worker.url, KEY, "trial");
    const found = await elitesAt<Elite>(trial.marks, search);
    return {
      ...trial,
      qualities: found.map((elites) => qualityOf(task, elites)),
      claims: trial.task in WORLDS ? checkClaims(task, found) : undefined,
      judges: await countJudges(search),
    };
  } finally {
    await worker.stop();
  }
}

function checkClaims(task: Task, found: Elite[][]): Claimed[][] {
  // What a genome scores at a skill depends on the mix of roles that it plays.
  const shipped = (genome: Elite["genome"], cell: string): number => {
    const played = Array.from({ length: 1000 }, (_, n) => task.play(genome, cell, FRESH_SEEDS + n).cell);
    return aggregateOf(played.map((actual) => task.truth(genome, actual))).mean;
  };
  const baselines = new Map(
    cellsOf(task.spec).map((cell) => [cell, shipped(defaultGenome(task.spec), cell)]),
  );
  return found.map((elites) =>
    elites.map(({ genome, cell, mean_s, verified_s, vs_default }) => {
      const truth = shipped(genome, cell);
      const gain = truth - (baselines.get(cell) ?? 0);
      return {
        meanError: mean_s / task.truth(genome, cell) - 1,
        verifiedError: verified_s === null ? null : verified_s / truth - 1,
        covered: vs_default && vs_default.low <= gain && gain <= vs_default.high,
      };
    }),
  );
}

async function countJudges({ api }: GuidedSearch): Promise<TrialResult["judges"]> {
  const { events } = await api.get("/personas/events?kind=calibration", EventsAnswer);
  const count = (fate: string): number =>
    events.filter(({ data }) => JSON.stringify(data).includes(`"fate":"${fate}"`)).length;
  return { judged: count("crowned") + count("retired"), crowned: count("crowned") };
}
