import * as z from "zod";
import { Cell, Label, optional } from "../protocol/fields.ts";
import { Genome, MixBot } from "../protocol/genome.ts";
import { type SpecChanges, TickLimit } from "../protocol/spec.ts";
import { validate } from "../protocol/validate.ts";
import type { PickerOptions } from "../search/classic/classic-picker.ts";
import type { Bundle } from "./bundle.ts";
import type { Verdict } from "./run.ts";
import type { Store } from "./store.ts";

export interface ClientOptions {
  url?: string;
  key?: string;
  /** Default: `main`. */
  archive?: string;
  /** With `false` the client makes no request, touches no file, and needs no `url` or `key`. */
  enabled?: boolean;
  /** Default: this platform's name if the spec lists it, else `soak`. */
  finder?: string;
  /** Default: a random name, made once and stored. */
  worker?: string;
  build?: string;
  patchId?: string;
  /** The tick limit that this build asks for. It does not learn in an epoch that has another. Default: the epoch's. */
  maxTicks?: number;
  /** The game's own spec, which gives the default genome until the archive has been seen. */
  spec?: SpecChanges;
  /** Bots to play until the archive has been seen. */
  bundle?: Bundle;
  /** Default: the user's data folder in Node, and IndexedDB in a browser. */
  store?: Store;
  /** How many results may wait. Default: 50. */
  queueLimit?: number;
  /** With `false` the client picks its own runs even when online. */
  claim?: boolean;
  picker?: Partial<PickerOptions>;
  /** For each request. Default: 10,000. */
  timeoutMs?: number;
  /** Gets each run's last verdict, also for results that an earlier process queued. */
  onVerdict?(verdict: Verdict): void;
  /** Gets troubles that lose nothing, such as a dead network or a refused key. */
  onError?(error: Error): void;
}

const Share = optional(z.number());

/** A mistake in these would otherwise show only in play, or as results that are dropped. */
const Checked = z.object({
  enabled: optional(z.boolean()),
  claim: optional(z.boolean()),
  finder: optional(Label),
  worker: optional(Label),
  build: optional(Label),
  patchId: optional(Label),
  bundle: optional(
    z.object({
      default_genome: Genome,
      bots: z.array(z.object({ name: z.string(), cell: Cell, genome: Genome })),
      mix: optional(z.array(MixBot)),
    }),
  ),
  maxTicks: optional(TickLimit),
  queueLimit: optional(z.int().min(1)),
  timeoutMs: optional(z.int().min(1).max(3600_000)),
  picker: optional(
    z.strictObject({
      mutateShare: Share,
      candidateShare: Share,
      crossoverChance: Share,
      step: Share,
      roleStep: Share,
      pins: optional(z.boolean()),
    }),
  ),
});

export function checkOptions(options: ClientOptions): ClientOptions {
  const { picker, bundle, ...checked } = validate(Checked, options, "options");
  const given = Object.entries(picker ?? {}).filter(([, value]) => value !== undefined);
  return { ...options, ...checked, bundle: bundle && options.bundle, picker: Object.fromEntries(given) };
}

/** What differs between Node and a browser. */
export interface Platform {
  finder: string;
  /** The default store for the Worker at `url`. */
  storeFor(url: string): Store;
  /** The urls that have a default store. */
  storedUrls(): Promise<string[]>;
}
