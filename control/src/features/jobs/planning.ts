/** What both kinds of claim share: their randomness, and the form in which planned jobs go to SQL. */

import { cellsOf } from "../../../model/cell.ts";
import { isCovered } from "../../../model/exclusion.ts";
import { type Random, seededRandom } from "../../../model/math/random.ts";
import { meetingOf } from "../../../model/versus.ts";
import { keyIdOf } from "../../../protocol/actor.ts";
import type { ClaimAnswer, ClaimRequest } from "../../../protocol/jobs.ts";
import type { Spec } from "../../../protocol/spec.ts";
import type { PlannedJob } from "../../../search/jobs.ts";
import { type ArchiveContext, type Plan, scopeOf } from "../../store/archive-context.ts";
import { parseGenome } from "../../store/genome-sql.ts";
import type { Invocation } from "../../store/invocation.ts";
import { storedGenome } from "../../store/layouts.ts";
import type { ClaimParams, LeasedRow } from "./claim-sql.ts";

export interface Claim {
  invocation: Invocation;
  request: ClaimRequest;
  claim_id: string;
}

/** What a claim's first trip gives. */
export interface Reading {
  /** The claim's event will come after this seq. */
  afterSeq: number;
  /** The second trip, or nothing when there can be no jobs. */
  planLeasing?(): Plan<ClaimAnswer>;
}

/**
 * Plans with the claim's own randomness, or with the spec's `search_seed` and `position`: values that say how far the search has
 * come, and that nothing but claims and results changes.
 *
 * Claims that read the same position would then plan the same jobs. So a seeded claim also makes a `spare` plan with its own
 * randomness, which is queued if another claim has got in first.
 */
export function planWithSpare<Planned>(
  { rules }: Spec,
  claimId: string,
  position: (number | string)[],
  planWith: (random: Random) => Planned,
): { planned: Planned; spare?: Planned } {
  const own = planWith(seededRandom(claimId));
  if (rules.search_seed === undefined) return { planned: own };
  return { planned: planWith(seededRandom(rules.search_seed, ...position)), spare: own };
}

export function paramsOf(context: ArchiveContext, { invocation, request }: Claim): ClaimParams {
  const { now, actor } = invocation;
  const { worker, count, pins, lease_s } = request;
  const excluded = isCovered(context.exclusions, { ...request, key_id: keyIdOf(actor) });
  return { ...scopeOf(context), now, actor, worker, count, pins, excluded, lease_ms: lease_s * 1000 };
}

export function answerOf({ epoch, maxTicks, spec }: ArchiveContext, leased: LeasedRow[]): ClaimAnswer {
  const max_ticks = maxTicks || undefined;
  const jobs = leased.map((job) => ({
    ...parseGenome(job),
    max_ticks,
    ...meetingOf(spec, job.cell, job.seed),
  }));
  return { ok: true, epoch, max_ticks, jobs };
}

/** `first` is the place of the first of them in the claim. */
export function jobsText(spec: Spec, jobs: PlannedJob[], first: number): string {
  const cells = cellsOf(spec);
  return JSON.stringify(
    jobs.map(({ child, sharesSeed, ...job }, index) => ({
      ...job,
      place: first + index,
      cell_index: cells.indexOf(job.cell),
    })),
  );
}

export function newGenomesText({ layout }: ArchiveContext, jobs: PlannedJob[]): string {
  const unique = new Map(jobs.flatMap(({ child }) => (child ? [[child.hash, child]] : [])));
  return JSON.stringify(
    [...unique.values()].map((child) => [
      child.hash,
      storedGenome(layout, child),
      child.parent_id,
      child.generation,
    ]),
  );
}
