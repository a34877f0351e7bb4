import type { Excludable } from "../protocol/exclusions.ts";

/** Covers every sample whose `field` is `value`. */
export interface Cover {
  field: Excludable;
  value: string;
}

export function isCovered(covers: Cover[], sample: Partial<Record<Excludable, string | null>>): boolean {
  return covers.some(({ field, value }) => sample[field] === value);
}

/** A new epoch does nothing to mend a machine, whereas its patch may mend a build or close an exploit. */
export const LASTING: Excludable[] = ["worker", "key_id"];

/** Only these keep a run out of a question. A build that is kept out of learning may be the very one that is asked about. */
export function lasting(covers: Cover[]): Cover[] {
  return covers.filter(({ field }) => LASTING.includes(field));
}
