import { ExclusionAnswer, ExclusionRequest, ExclusionsAnswer } from "../../../protocol/exclusions.ts";
import { IdParams } from "../../../protocol/fields.ts";
import { route } from "../../http/route.ts";
import { readRows } from "../../store/archive-context.ts";
import { selectExclusions } from "./exclusion-sql.ts";
import { exclude, undoExclusion } from "./exclusions.ts";

export const exclusionRoutes = [
  route(
    {
      method: "post",
      path: "/personas/exclusions",
      summary: "Take the samples of a worker, build, patch, key, genome or job out of this epoch",
      access: "admin",
      body: ExclusionRequest,
      changesLists: true,
      answer: ExclusionAnswer,
    },
    ({ invocation, archive, body }) => exclude(invocation, archive, body),
  ),
  route(
    {
      method: "get",
      path: "/personas/exclusions",
      summary: "List up to 500 exclusions",
      access: "read",
      answer: ExclusionsAnswer,
    },
    async ({ invocation, archive }) => ({
      ok: true,
      exclusions: await readRows(invocation, archive, selectExclusions),
    }),
  ),
  route(
    {
      method: "delete",
      path: "/personas/exclusions/{id}",
      summary: "Undo an exclusion",
      access: "admin",
      params: IdParams,
      changesLists: true,
      answer: ExclusionAnswer,
    },
    ({ invocation, archive, params }) => undoExclusion(invocation, archive, params.id),
  ),
];
