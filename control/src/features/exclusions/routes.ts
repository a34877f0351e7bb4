import { ExclusionAnswer, ExclusionRequest, ExclusionsAnswer } from "../../../protocol/exclusions.ts";
import { IdParams } from "../../../protocol/fields.ts";
import { route } from "../../http/route.ts";
import { exclude, listExclusions, undoExclusion } from "./exclusions.ts";

export const exclusionRoutes = [
  route(
    {
      method: "post",
      path: "/personas/exclusions",
      summary: "Take the samples of a worker, build, patch or key out of this epoch",
      access: "admin",
      body: ExclusionRequest,
      answer: ExclusionAnswer,
    },
    ({ act, archive, body }) => exclude(act, archive, body),
  ),
  route(
    {
      method: "get",
      path: "/personas/exclusions",
      summary: "List the exclusions",
      access: "read",
      answer: ExclusionsAnswer,
    },
    async ({ act, archive }) => ({ ok: true, exclusions: await listExclusions(act, archive) }),
  ),
  route(
    {
      method: "delete",
      path: "/personas/exclusions/{id}",
      summary: "Undo an exclusion",
      access: "admin",
      params: IdParams,
      answer: ExclusionAnswer,
    },
    ({ act, archive, params }) => undoExclusion(act, archive, params.id),
  ),
];
