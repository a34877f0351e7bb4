import type { Excludable } from "../protocol/exclusions.ts";

/** Covers every sample whose `field` is `value`. */
export interface Cover {
  field: Excludable;
  value: string;
}

export function isCovered(covers: Cover[], sample: Partial<Record<Excludable, string>>): boolean {
  return covers.some(({ field, value }) => sample[field] === value);
}
