import { splitCell } from "../model/cell.ts";
import type { RunOutcome } from "../protocol/evaluator.ts";
import type { Genome, Meeting } from "../protocol/genome.ts";
import type { JobKind } from "../protocol/results.ts";
import { type Assignment, uniqueId } from "./assignment.ts";
import type { Delivery } from "./outbox.ts";

/** What became of a run. Only `queued` is followed by another. */
export type Verdict =
  | Delivery
  | { runId: string; status: "queued" }
  | { runId: string; status: "cancelled" | "skipped"; reason: string };

/** `server` leased it, `local` picked it from the cached archive, and `fallback` only plays. */
type RunSource = "server" | "local" | "fallback";

export type RunPlan = Omit<Assignment, "epoch" | "spec" | "job_id">;

interface RunEnding {
  finish(runId: string, outcome: RunOutcome): Promise<Verdict>;
  cancel(runId: string, reason: string): Promise<Verdict>;
}

/** One run of the game. It ends once: whichever of `finish` and `cancel` comes first stands. */
export class Run {
  /** The `runId` of its verdict. */
  readonly id = uniqueId();
  readonly source: RunSource;
  /** A bot plays it to learn, so the game's own telemetry should leave it out. */
  readonly learning: boolean;
  readonly genome: Genome;
  readonly genomeHash: string;
  readonly parentId: string | null;
  readonly generation: number;
  /** The target, as `role:skill`. */
  readonly cell: string;
  readonly role: string;
  readonly skill: string;
  readonly seed: number;
  /** Stop the run after so many ticks, and say that it was `capped`. Without it there is no limit. */
  readonly maxTicks?: number;
  /** In a game of two sides, the other bot. */
  readonly opponent?: Meeting["opponent"];
  /** In a game of two sides, 0 if `genome` moves first or plays the first side, and else 1. */
  readonly seat?: Meeting["seat"];
  readonly job: JobKind;
  readonly label: string;
  readonly #ending: RunEnding;
  #verdict?: Promise<Verdict>;

  constructor(source: RunSource, plan: RunPlan, ending: RunEnding) {
    this.source = source;
    this.learning = source !== "fallback";
    // The game may change its copy without changing what is posted.
    this.genome = structuredClone(plan.genome);
    this.genomeHash = plan.genome_hash;
    this.parentId = plan.parent_id;
    this.generation = plan.generation;
    this.cell = plan.cell;
    ({ role: this.role, skill: this.skill } = splitCell(plan.cell));
    this.seed = plan.seed;
    this.maxTicks = plan.max_ticks;
    this.opponent = structuredClone(plan.opponent);
    this.seat = plan.seat;
    this.job = plan.job;
    this.label = plan.label;
    this.#ending = ending;
  }

  /** Queues the result and tries to send it. It resolves with this run's own verdict, and never rejects. */
  finish(outcome: RunOutcome): Promise<Verdict> {
    this.#verdict ??= this.#ending.finish(this.id, outcome);
    return this.#verdict;
  }

  /** For a take-over, a cheat or live tuning. No result is posted, and a leased job is handed back. */
  cancel(reason: string): Promise<Verdict> {
    this.#verdict ??= this.#ending.cancel(this.id, reason);
    return this.#verdict;
  }
}
