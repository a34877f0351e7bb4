/** From a stored sample to what it takes to play its run again. */
import type { PlayedRun } from "../protocol/findings.ts";
import type { Spec } from "../protocol/spec.ts";
import { meetingOf } from "./versus.ts";

/** A stored seed is text, and stays so where a number could not hold it. */
export function seedIn(text: string): PlayedRun["seed"] {
  return Number.isSafeInteger(Number(text)) ? Number(text) : text;
}

/** Adds the opponent and the seat that follow from a run's seed. No job has a seed that needs a string. */
export function withMeeting(spec: Spec, run: PlayedRun): PlayedRun {
  return typeof run.seed === "number" ? { ...run, ...meetingOf(spec, run.cell, run.seed) } : run;
}
