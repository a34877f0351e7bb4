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
import { SEED_RANGE } from "../protocol/jobs.ts";
import type { Knobs } from "../protocol/knobs.ts";
import type { Elite } from "../protocol/personas.ts";
import type { Spec } from "../protocol/spec.ts";

export type Bot = Pick<Elite, "cell" | "name" | "genome" | "genome_hash">;

type Placed = Pick<Bot, "cell" | "genome_hash">;

/** The bots that a question is about, and where they came from. */
export interface Elites {
  archive: string;
  epoch: number | null;
  spec: Spec;
  elites: Bot[];
  /** The names of the measures and metrics that their runs reported, where that is known. */
  metrics?: string[];
  /** Whether one run of their game is known to leak into the next. */
  restart?: boolean;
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
  /** Set if it only steers a search. Other trials get a process in which no other knobs have been set, which may take a restart. */
  shares_process?: boolean;
  /** Set if it needs a fresh process. */
  restart?: boolean;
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

/** What every question is given. */
export interface Posed extends Elites {
  occasion: Occasion;
  mostRuns?: number;
}

export type ReportHead = Occasion & Pick<Elites, "archive" | "epoch"> & Pick<Spec, "objective">;

export function headOf({ occasion, archive, epoch, spec }: Posed): ReportHead {
  return { ...occasion, archive, epoch, objective: spec.objective };
}

/** Every run is held in memory until the report is written. */
export const MOST_RUNS = 1_000_000;

/** Each question has seeds of its own, beyond those of learning. So bots that were chosen by one meet fresh luck in the next. */
export const FIRST_SEED = {
  benchmark: SEED_RANGE,
  balance: SEED_RANGE + 1_000_000,
  worth: SEED_RANGE + 1_100_000_000,
  tune: SEED_RANGE + 1_500_000_000,
  matchups: SEED_RANGE + 1_700_000_000,
  league: SEED_RANGE + 1_900_000_000,
};

export interface Question<Report> {
  /** The cap on all that is played for it, second tries included. */
  mostRuns: number;
  /** The most runs that it expects to ask for, by which its progress is shown. */
  plannedRuns: number;
  /** How many were played for it before it was posed. */
  earlierRuns?: number;
  /** How often the driver may try a run that fails. Without it that is once, since a crash is a finding. */
  tries?: number;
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

/** The bot that has taken this one's cell, or else this one. */
export function successorIn(successors: Bot[] | undefined, bot: Bot): Bot {
  return successors?.find(({ cell }) => cell === bot.cell) ?? bot;
}

/** A run's gold, measures and metrics, by name. */
export function readingsIn({ gold, metrics, measures }: Played): Readings {
  return { ...(gold !== undefined && { gold }), ...metrics, ...measures };
}

/** The cells in which two sets of bots differ. */
export function differingCells(...sets: [Placed[], Placed[]]): string[] {
  const isInBoth = (bot: Placed): boolean =>
    sets.every((set) =>
      set.some(({ cell, genome_hash }) => cell === bot.cell && genome_hash === bot.genome_hash),
    );
  return [...new Set(sets.flat().flatMap((bot) => (isInBoth(bot) ? [] : bot.cell)))];
}

/** One bot against another, from each seat of one seed. */
export function bothSeats(arm: string, bot: Bot, { genome, cell }: Bot, seed: number): Trial[] {
  const opponent = { genome, ...splitCell(cell) };
  return ([0, 1] as const).map((seat) => ({
    arm,
    bot,
    build: "evaluator",
    seed,
    meeting: { opponent, seat },
  }));
}
