import { breeding } from "./breeding.ts";
import type { Emitter } from "./emitter.ts";
import { gaussian } from "./gaussian.ts";

/**
 * By the name under which each one's state is stored. The first is the main one. It gets the children that no other has
 * earned, its children are the yardstick for all results, and its entrants are "the centre" that elites are measured against.
 */
const BY_NAME: Record<string, Emitter> = { gaussian, breeding };

export const EMITTERS = Object.entries(BY_NAME).map(([name, emitter], index) => ({
  name,
  emitter,
  isMain: index === 0,
}));

export type NamedEmitter = (typeof EMITTERS)[number];

const BY_PURPOSE = new Map(
  EMITTERS.flatMap((named) =>
    Object.keys({ ...named.emitter.children, ...named.emitter.sources }).map(
      (purpose) => [purpose, named] as const,
    ),
  ),
);

export const EMITTER_PURPOSES = [...BY_PURPOSE.keys()];

/** The emitter whose child or entrant a job plays. */
export function emitterOf(purpose: string): NamedEmitter | undefined {
  return BY_PURPOSE.get(purpose);
}
