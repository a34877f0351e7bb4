import {
  BackupAnswer,
  BeginRestoreRequest,
  ChangesAnswer,
  ChangesQuery,
  FinishRestoreRequest,
  PartRequest,
  RestoringAnswer,
  RowsAnswer,
  RowsQuery,
  StretchAnswer,
  StretchQuery,
} from "../../../protocol/backups.ts";
import { answer, IdParams } from "../../../protocol/fields.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import { RestoreAnswer } from "../../../protocol/snapshots.ts";
import { route } from "../../http/route.ts";
import { abandonRestore, beginRestore, finishRestore, takePart } from "./restoring.ts";
import { readChanges, readPage, readStart } from "./rows.ts";
import { readStretch } from "./stretches.ts";

const READING = { method: "get", access: "read" } as const;
const RESTORING = { method: "post", access: "admin", global: "closed" } as const;

export const backupRoutes = [
  route(
    {
      ...READING,
      path: "/personas/backup",
      summary: "Where a backup begins. `personactl backup` takes all the steps",
      answer: BackupAnswer,
    },
    ({ invocation, archive }) => readStart(invocation, archive),
  ),
  route(
    {
      ...READING,
      path: "/personas/backup/rows",
      summary: "A page of the archive's rows",
      query: RowsQuery,
      answer: RowsAnswer,
    },
    ({ invocation, archive, query }) => readPage(invocation, archive, query),
  ),
  route(
    {
      ...READING,
      path: "/personas/backup/changes",
      summary: "The rows that have changed since an event",
      query: ChangesQuery,
      answer: ChangesAnswer,
    },
    ({ invocation, archive, query }) => readChanges(invocation, archive, query.since),
  ),
  route(
    {
      ...READING,
      path: "/personas/backup/ledger",
      summary: "A stretch of the ledger, compressed",
      query: StretchQuery,
      answer: StretchAnswer,
    },
    ({ invocation, archive, query }) => readStretch(invocation, archive, query),
  ),
  route(
    {
      ...RESTORING,
      path: "/restores",
      summary: "Begin to restore a backup, or find out how far that has come",
      body: BeginRestoreRequest,
      answer: RestoringAnswer,
    },
    ({ invocation, body }) => beginRestore(invocation, body.name, body.checksum),
  ),
  route(
    {
      ...RESTORING,
      path: "/restores/{id}/parts",
      summary: "Add the next part of a backup",
      params: IdParams,
      body: PartRequest,
      maxBodyBytes: LIMITS.bulkBodyBytes,
      answer: RestoringAnswer,
    },
    ({ invocation, params, body }) => takePart(invocation, params.id, body),
  ),
  route(
    {
      ...RESTORING,
      path: "/restores/{id}/finish",
      summary: "Check a restored archive, and give it its name",
      changesLists: true,
      params: IdParams,
      body: FinishRestoreRequest,
      answer: RestoreAnswer,
    },
    ({ invocation, params, body }) => finishRestore(invocation, params.id, body),
  ),
  route(
    {
      ...RESTORING,
      method: "delete",
      path: "/restores/{id}",
      summary: "Give up a restore",
      params: IdParams,
      answer: answer({}),
    },
    async ({ invocation, params }) => {
      await abandonRestore(invocation.db, params.id);
      return { ok: true };
    },
  ),
];
