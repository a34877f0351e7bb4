import type { Spec } from "../../protocol/spec.ts";
import { aiming } from "./aiming.ts";
import { breeding } from "./breeding.ts";
import type { Emitter } from "./emitter.ts";
import { gaussian } from "./gaussian.ts";

/** By the name under which each one's state is stored. */
const BY_NAME: Record<string, Emitter> = { gaussian, breeding, aiming };

export const EMITTERS = Object.entries(BY_NAME).map(([name, emitter]) => ({ name, emitter }));

export function emittersFor(spec: Spec): NamedEmitter[] {
  return EMITTERS.filter(({ emitter }) => emitter.suits(spec));
}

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
