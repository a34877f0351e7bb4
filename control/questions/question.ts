/**
 * A question asks something about bots that exist already. It only says which runs it wants, and what it makes of them, and one
 * driver plays the runs of every question.
 *
 * Its whole state is the list of outcomes so far. So resuming is handing it that list again, and a simulation is a loop with no
 * process in it. It asks in rounds, and is asked again only when a whole round has ended. Otherwise its decisions would rest on
 * the quick runs, which are often the early deaths.
 */
import { cellOf, splitCell } from "../model/cell.ts";
import { identifiedDefault } from "../model/genes/genome.ts";
import type { Readings } from "../model/measures.ts";
import type { Meeting } from "../protocol/genome.ts";
import type { Knobs } from "../protocol/knobs.ts";
import type { Elite } from "../protocol/personas.ts";
import type { Spec } from "../protocol/spec.ts";

export type Bot = Pick<Elite, "cell" | "name" | "genome" | "genome_hash">;

/** The bots that a question is about, and where they came from. */
export interface Elites {
  archive: string;
  epoch: number | null;
  spec: Spec;
  elites: Bot[];
  /** The names of the measures and metrics that their runs reported, where that is known. */
  metrics?: string[];
  /** Whether they play one another, in place of the epoch's opponents. */
  field?: boolean;
}

/** One run that a question wants. Runs with the same seed are a pair, or a block. */
export interface Trial {
  /** The part that it plays in the question, in lower-case letters. */
  arm: string;
  bot: Bot;
  /** Which of the driver's builds plays it. */
  build: string;
  /** Those that differ from their default. */
  knobs?: Knobs;
  seed: number;
  /** In a game of two sides, a trial without one meets the opponent that its seed gives. */
  meeting?: Meeting;
}

export interface Played {
  value: number;
  /** The role played. */
  role: string;
  capped: boolean;
  gold?: number;
  measures?: Readings;
  metrics?: Readings;
}

export interface Outcome {
  trial: Trial;
  result: Played | { error: string };
}

/** What every report says of how it came about. */
export interface Occasion {
  /** In ISO 8601. */
  date: string;
  note: string | null;
  max_ticks: number | null;
}

export interface Question<Report> {
  /** The cap on all that is played for it, second tries included. */
  mostRuns: number;
  /** The most runs that it expects to ask for, by which its progress is shown. */
  plannedRuns: number;
  /** How many were played for it before it was posed. */
  earlierRuns?: number;
  /** How often the driver may try a run that fails. */
  tries: number;
  /** The next round, given the outcomes of all earlier ones in the order of asking. It is empty once the question is answered. */
  ask(outcomes: readonly Outcome[]): Trial[];
  /** If it was interrupted, the last round has gaps. */
  report(outcomes: readonly Outcome[], isInterrupted: boolean): Report;
}

/** The default genome at each skill that has an elite. It aims at the spec's first role. */
export function defaultBots({ spec, elites }: Elites): Bot[] {
  const { genome, hash } = identifiedDefault(spec);
  return spec.skills
    .filter((skill) => elites.some(({ cell }) => splitCell(cell).skill === skill))
    .map((skill) => ({
      cell: cellOf(spec.roles[0] ?? "", skill),
      name: `The default genome at ${skill}`,
      genome,
      genome_hash: hash,
    }));
}
