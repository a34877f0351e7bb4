/** Plays a question with no process in it. The tests use this too, with fewer tries. */
import { cellsOf } from "../../model/cell.ts";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { identify } from "../../model/genes/genome.ts";
import { applySpecChanges } from "../../model/spec.ts";
import type { SpecChanges } from "../../protocol/spec.ts";
import { balance } from "../../questions/balance/balance.ts";
import type { PatchReport } from "../../questions/balance/report.ts";
import type { Setup } from "../../questions/balance/setup.ts";
import type { Bot, Elites, Outcome, Question, Trial } from "../../questions/question.ts";
import { affordableSettings } from "../../questions/worth/plan.ts";
import type { WorthReport } from "../../questions/worth/report.ts";
import type { Setting, Setup as WorthSetup } from "../../questions/worth/setup.ts";
import { worth } from "../../questions/worth/worth.ts";

/** A run's score, or the message with which it failed. */
export type Play = (trial: Trial) => number | string;

export function playOut(question: Question<unknown>, play: Play): Outcome[] {
  const outcomes: Outcome[] = [];
  for (let round = question.ask(outcomes); round.length > 0; round = question.ask(outcomes)) {
    for (const trial of round) {
      const value = play(trial);
      outcomes.push({
        trial,
        result: typeof value === "string" ? { error: value } : { value, role: "a", capped: false },
      });
    }
  }
  return outcomes;
}

export function botWith(cell: string, g: number): Bot {
  const { genome, hash } = identify({ v: 1, genes: { g }, weapon_pref: {} });
  return { cell, name: cell, genome, genome_hash: hash };
}

/** An elite in every cell. The roles are a, b, c and so on, and the skills s, t and u. */
export function madeUpElites(objective: SpecChanges["objective"], roles: number, skills = 1): Elites {
  const spec = applySpecChanges(DEFAULT_SPEC, {
    objective,
    roles: [..."abcdefgh"].slice(0, roles),
    skills: [..."stu"].slice(0, skills),
    genes: { g: { min: 0, max: 1, default: 0 } },
  });
  return { archive: "main", epoch: 1, spec, elites: cellsOf(spec).map((cell) => botWith(cell, 0.5)) };
}

export const OCCASION = { date: "2026-01-01T00:00:00.000Z", note: null, max_ticks: null };

export function balanceOf(elites: Elites, options: Partial<Setup> = {}): Question<PatchReport> {
  return balance({
    ...elites,
    occasion: OCCASION,
    commands: { before: "old", after: "new" },
    builds: { before: null, after: null },
    ...options,
  });
}

export function simulateBalance(elites: Elites, options: Partial<Setup>, play: Play): PatchReport {
  const question = balanceOf(elites, options);
  return question.report(playOut(question, play), false);
}

export function worthOf(
  elites: Elites,
  subjects: Setting["subject"][],
  options: Partial<WorthSetup> = {},
): Question<WorthReport> {
  const settings = affordableSettings(subjects, { ...elites, ...options }, false);
  return worth({ ...elites, occasion: OCCASION, evaluator: "game", settings, ...options });
}

export function simulateWorth(
  elites: Elites,
  subjects: Setting["subject"][],
  options: Partial<WorthSetup>,
  play: Play,
): WorthReport {
  const question = worthOf(elites, subjects, options);
  return question.report(playOut(question, play), false);
}
