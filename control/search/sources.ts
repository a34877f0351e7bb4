/** Where entrants come from, and the other reasons for which a job is made. */

import type { Spec } from "../protocol/spec.ts";
import type { SourceTerms } from "./emitters/emitter.ts";
import { EMITTER_PURPOSES, EMITTERS, emitterOf } from "./emitters/index.ts";

/** The source that belongs to no emitter: a second look at the best candidate of a cell. */
export const RECHECK = "recheck";

export const SOURCES: Record<string, SourceTerms> = {
  ...Object.fromEntries(EMITTERS.flatMap(({ emitter }) => Object.entries(emitter.sources))),
  [RECHECK]: { label: "RE-CHECK candidate", handicap: 0.8 },
};
export const SOURCE_NAMES = Object.keys(SOURCES);

export function sourcesFor(spec: Spec): string[] {
  return SOURCE_NAMES.filter((source) => emitterOf(source)?.emitter.suits(spec) ?? true);
}

export const PURPOSES = [...EMITTER_PURPOSES, RECHECK, "seed", "default", "elite", "audit", "pinned"];

/** Whether a job plays one of the main emitter's entrants. */
export function isCentre(purpose: string): boolean {
  return purpose in SOURCES && emitterOf(purpose)?.emitter.isMain === true;
}
