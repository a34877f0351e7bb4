/** What an experiment feeds its subject. It depends only on the definition, so a step can be done again. */

import type { LedgerEvent } from "../../protocol/events.ts";
import type { Definition } from "../../protocol/experiments.ts";
import type { Result } from "../../protocol/results.ts";
import type { EpochTerms } from "../admission.ts";
import { seededRandom } from "../math/random.ts";
import { nearestResult } from "../objective.ts";
import { SOAK_FINDER } from "../spec.ts";

export function givenRuns({ stimuli, duration }: Definition): number {
  return Math.min((stimuli?.results?.length ?? 0) * (stimuli?.times ?? 1), duration?.runs ?? Infinity);
}

/** The given results from place `from` up to `to`, each with its place in the definition. */
export function givenResults(
  { stimuli = {}, seed }: Definition,
  { epoch, spec, builds, patchIds }: EpochTerms,
  from: number,
  to: number,
): { index: number; result: Result }[] {
  const { results = [], times = 1, noise = 0, shuffle } = stimuli;
  const order = seededRandom("order", seed);
  const runs = Array.from({ length: results.length * times }, (_, run) => ({
    run,
    rank: shuffle ? order.uniform() : run,
  }));
  return runs
    .sort((a, b) => a.rank - b.rank)
    .slice(from, to)
    .flatMap(({ run }) => {
      const index = run % results.length;
      const given = results[index];
      if (!given) return [];
      const random = seededRandom("run", seed, run);
      const value = Number(given.survival_s ?? given.value);
      const noisy = nearestResult(spec, value + noise * Math.abs(value) * random.gaussian());
      const isFirst = run === index;
      const result: Result = {
        ...given,
        epoch: given.epoch ?? epoch,
        finder: given.finder ?? SOAK_FINDER,
        build: given.build ?? builds.at(-1),
        patch_id: given.patch_id ?? (patchIds.at(-1) || undefined),
        seed: (isFirst && given.seed) || String(random.below(2 ** 48)),
        job_id: isFirst ? given.job_id : undefined,
        ...(noise > 0 && !Number.isNaN(value) && { survival_s: noisy, value: undefined }),
      };
      return { index, result };
    });
}

const OF_CALIBRATION = ["calibration", "judge_promotion", "judge_rollback", "approval"];

/** Such an experiment calibrates by itself and gets its own judges, so recorded calibrations and approvals are left out. */
export function hasOwnCadence({ stimuli, overrides }: Definition): boolean {
  return stimuli?.results !== undefined || overrides?.rules?.calibrate_every !== undefined;
}

export function isBeforeStretch({ stimuli }: Definition, { seq }: LedgerEvent): boolean {
  return seq < (stimuli?.ledger?.from_seq ?? 0);
}

/** Without these, the subject would refuse the results of a later stretch as stale, or count excluded ones. */
const OF_ADMISSION = ["epoch", "accept", "exclusion"];

export function isFed(definition: Definition, event: LedgerEvent): boolean {
  const { seq, kind } = event;
  const { share = 1 } = definition.stimuli?.ledger ?? {};
  if (isBeforeStretch(definition, event)) return OF_ADMISSION.includes(kind);
  if (kind === "promotion") return false;
  if (OF_CALIBRATION.includes(kind)) return !hasOwnCadence(definition);
  return kind !== "result" || share === 1 || seededRandom("share", definition.seed, seq).chance(share);
}
