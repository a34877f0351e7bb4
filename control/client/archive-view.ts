import type * as z from "zod";
import { ApiError } from "../protocol/errors.ts";
import { type Finding, FindingsAnswer } from "../protocol/findings.ts";
import { Personas } from "../protocol/personas.ts";
import { ProgressAnswer } from "../protocol/progress.ts";
import { Spec, SpecAnswer } from "../protocol/spec.ts";
import type { Api } from "./api.ts";

/** What a worker needs of an archive to choose its own runs. */
export const ArchiveView = Personas.pick({
  epoch: true,
  elites: true,
  candidates: true,
  pinned: true,
}).extend({
  spec: Spec,
  max_ticks: SpecAnswer.shape.max_ticks,
  restart: SpecAnswer.shape.restart,
  started_ms: SpecAnswer.shape.started_ms.optional(),
});
export type ArchiveView = z.infer<typeof ArchiveView>;

const READS = 3;

export function readProgress(api: Api): Promise<ProgressAnswer> {
  return api.get("/personas/progress", ProgressAnswer);
}

export async function readFindings(api: Api): Promise<Finding[]> {
  return (await api.get("/personas/findings", FindingsAnswer)).findings;
}

/** The personas with the spec and tick limit of the same epoch, which is the current one unless `wanted` names another. */
export async function readArchive(api: Api, wanted?: number): Promise<Personas & ArchiveView> {
  const search = wanted === undefined ? "" : `?epoch=${wanted}`;
  for (let read = 0; read < READS; read++) {
    const [personas, { epoch, spec, max_ticks, restart, started_ms }] = await Promise.all([
      api.get(`/personas${search}`, Personas),
      api.get(`/personas/spec${search}`, SpecAnswer),
    ]);
    if (personas.epoch === epoch) return { ...personas, spec, max_ticks, restart, started_ms };
  }
  throw new ApiError("unavailable", `Archive ${api.archive} keeps starting new epochs.`);
}
