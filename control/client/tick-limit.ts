/** All runs of an epoch have one tick limit. A leased job carries it, and these are for runs that are not leased. */

import { ApiError } from "../protocol/errors.ts";
import { ClaimAnswer } from "../protocol/jobs.ts";
import type { SpecAnswer } from "../protocol/spec.ts";
import type { Api } from "./api.ts";
import type { Origin } from "./assignment.ts";

/** Claims no job. An epoch that has had no claim takes `asked` as its limit, and one that has another refuses it. */
export function agreeOnLimit(
  api: Api,
  { worker, build, patch_id }: Omit<Origin, "finder">,
  asked?: number,
  versus?: boolean,
): Promise<ClaimAnswer> {
  return api.post(
    "/personas/jobs/claim",
    { worker, build, patch_id, only: "limit", max_ticks: asked, versus },
    ClaimAnswer,
  );
}

/** The limit of a run that is posted nowhere, and so must not set the epoch's. */
export function limitIn(
  { epoch, max_ticks }: Pick<SpecAnswer, "epoch" | "max_ticks">,
  asked?: number,
): number | undefined {
  if (max_ticks === undefined || (asked ?? max_ticks) === max_ticks) return max_ticks ?? asked;
  throw new ApiError(
    "conflict",
    `Runs of epoch ${epoch} stop after ${max_ticks} ticks, and not ${asked}. Leave --max-ticks out, or start an epoch with that limit.`,
  );
}
