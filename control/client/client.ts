import * as z from "zod";
import { cellsOf, splitCell } from "../model/cell.ts";
import { DEFAULT_SPEC } from "../model/default-spec.ts";
import { defaultGenome, identify } from "../model/genes/genome.ts";
import { seededRandom } from "../model/math/random.ts";
import { freshSpec } from "../model/spec.ts";
import { mixOf, seatOf } from "../model/versus.ts";
import { invalid, quote } from "../protocol/errors.ts";
import type { Genome, MixBot } from "../protocol/genome.ts";
import { SEED_RANGE } from "../protocol/jobs.ts";
import type { ProgressAnswer } from "../protocol/progress.ts";
import { type Spec, SpecChanges, TickLimit } from "../protocol/spec.ts";
import { validate } from "../protocol/validate.ts";
import type { ArchiveView } from "./archive-view.ts";
import { uniqueId } from "./assignment.ts";
import { Device } from "./device.ts";
import { type ClientOptions, checkOptions, type Platform } from "./options.ts";
import { Run, type RunPlan, type Verdict } from "./run.ts";

const Limited = z.object({ rules: z.object({ max_ticks: TickLimit }) });

/** A game's link to Persona Control. Bad options throw at once; after that, no trouble stops the game. */
export class PersonaClient {
  readonly #options: ClientOptions;
  readonly #ownSpec: Spec;
  readonly #onError: (error: Error) => void;
  readonly #unknownCells = new Set<string>();
  readonly #device?: Device;
  readonly #random = seededRandom(uniqueId());

  constructor(options: ClientOptions, platform: Platform) {
    this.#options = checkOptions(options);
    this.#ownSpec = freshSpec(DEFAULT_SPEC, validate(SpecChanges, options.spec ?? {}, "spec"));
    this.#onError = shielded(
      options.onError ?? ((error) => console.warn(`Persona Control: ${error.message}`)),
    );
    if (options.enabled === false) return;
    this.#device = new Device(
      { ...this.#options, onError: this.#onError, onVerdict: this.#report },
      platform,
    );
  }

  /** Whether a learning run is being played, for the game's telemetry to look at. */
  get learning(): boolean {
    return (this.#device?.running.size ?? 0) > 0;
  }

  /** How many results wait for the Worker. */
  get queued(): number {
    return this.#device?.outbox.queue.size ?? 0;
  }

  /** The live archive, else the cached one, else nothing. */
  async archive(): Promise<ArchiveView | undefined> {
    return structuredClone(await this.#device?.archive());
  }

  /** The epoch's learning curve, or nothing while the Worker cannot be reached. */
  async progress(): Promise<ProgressAnswer | undefined> {
    return this.#device?.progress();
  }

  /** The genome to play in a cell: its elite, live or cached, else the bundle's bot, else the default genome. */
  async genomeFor(cell: string): Promise<Genome> {
    await this.#device?.archive();
    this.#warnIfUnknown(cell);
    return structuredClone(this.#bestKnown(cell).genome);
  }

  /** In a game of two sides, draws a bot of a skill from the mix: the live or cached one, else the bundle's. Draw again for each match. */
  async drawBot(skill: string): Promise<MixBot> {
    await this.#device?.archive();
    return structuredClone(this.#draw(skill));
  }

  /** Claims a job. Offline it picks one from the cached archive, and failing that gives a run that only plays. */
  async startRun(): Promise<Run> {
    const started = (await this.#device?.startRun()) ?? "The client is switched off.";
    if (started instanceof Run) return started;
    const end = async (verdict: Verdict): Promise<Verdict> => {
      this.#report(verdict);
      return verdict;
    };
    return new Run("fallback", this.#fallbackPlan(), {
      finish: (runId) => end({ runId, status: "skipped", reason: started }),
      cancel: (runId, reason) => end({ runId, status: "cancelled", reason }),
    });
  }

  /** Sends the queue now, unless the Worker has asked for quiet. It gives how many results still wait. */
  async flush(): Promise<number> {
    await this.#device?.outbox.flush();
    return this.queued;
  }

  /** Cancels the runs that have not ended, tries the queue once more, and stops every timer. */
  async close(): Promise<void> {
    this.#device?.outbox.close();
    await Promise.all(
      [...(this.#device?.running.keys() ?? [])].map((run) => run.cancel("The client closed.")),
    );
    await this.flush();
  }

  readonly #report = shielded((verdict: Verdict) => {
    if (this.#options.onVerdict) this.#options.onVerdict(verdict);
    else if (verdict.status === "dropped")
      console.warn(`Persona Control dropped a result: ${verdict.reason}`);
  });

  get #spec(): Spec {
    return this.#device?.memory.archive?.spec ?? this.#ownSpec;
  }

  /** A mistyped cell would otherwise play the default genome for ever, unnoticed. Each is reported once. */
  #warnIfUnknown(cell: string): void {
    const { bundle, spec } = this.#options;
    const shipped = bundle?.bots.map((bot) => bot.cell) ?? [];
    const knowsSpec = Boolean(spec ?? this.#device?.memory.archive);
    const cells = knowsSpec ? [...cellsOf(this.#spec), ...shipped] : shipped;
    if (!(knowsSpec || bundle) || cells.includes(cell) || this.#unknownCells.has(cell)) return;
    this.#unknownCells.add(cell);
    const known = [...new Set(cells)].slice(0, 12).join(", ") || "none";
    this.#onError(
      invalid(
        "cell",
        `${quote(cell)} ${knowsSpec ? "is not a known cell" : "has no bot in the bundle"}, so it plays the default genome. Known cells: ${known}.`,
      ),
    );
  }

  #bestKnown(cell: string): { name: string; genome: Genome } {
    const { bundle, spec } = this.#options;
    const archive = this.#device?.memory.archive;
    const known = [...(archive?.elites ?? []), ...(bundle?.bots ?? [])].find((bot) => bot.cell === cell);
    const shipped = archive || spec ? undefined : bundle?.default_genome;
    return known ?? { name: "Default genome", genome: shipped ?? defaultGenome(this.#spec) };
  }

  #draw(skill: string): MixBot {
    const [known, shipped] = [mixOf(this.#spec), this.#options.bundle?.mix ?? []];
    const isLive = this.#device?.memory.archive?.spec.versus?.opponents;
    for (const mix of isLive ? [known, shipped] : [shipped, known]) {
      const bots = mix.filter((bot) => bot.skill === skill);
      if (bots.length > 0) return this.#random.weighted(bots, ({ share }) => share);
    }
    this.#onError(invalid("skill", `${quote(skill)} has no mix, so it plays the default genome.`));
    return { ...this.#bestKnown(""), skill, share: 1 };
  }

  #fallbackPlan(): RunPlan {
    const shipped = this.#options.bundle?.bots.map((bot) => bot.cell) ?? [];
    const cell = this.#random.pick(shipped.length > 0 ? shipped : cellsOf(this.#spec));
    const { name, genome } = this.#bestKnown(cell);
    const lineage = { genome, genome_hash: identify(genome).hash, parent_id: null, generation: 0 };
    const { maxTicks, bundle } = this.#options;
    const archive = this.#device?.memory.archive;
    const shippedLimit =
      this.#ownSpec.rules.max_ticks ?? Limited.safeParse(bundle?.spec).data?.rules.max_ticks;
    const max_ticks = maxTicks ?? archive?.max_ticks ?? shippedLimit;
    const seed = this.#random.below(SEED_RANGE);
    const plan: RunPlan = { ...lineage, max_ticks, job: "elite", cell, label: name, seed };
    if (!this.#spec.versus && !bundle?.mix) return plan;
    const own = splitCell(cell);
    const { genome: other, role = own.role, skill } = this.#draw(own.skill);
    return { ...plan, opponent: { genome: other, role, skill }, seat: seatOf(seed) };
  }
}

/** A fault in the game's own callback must not stall the queue. */
function shielded<T>(callback: (value: T) => void): (value: T) => void {
  return (value) => {
    try {
      callback(value);
    } catch (error) {
      console.error("A Persona Control callback threw:", error);
    }
  };
}
