import * as z from "zod";
import { ArchiveName, answer, IdParams } from "../../../protocol/fields.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import {
  ForkRequest,
  ListQuery,
  RestoreAnswer,
  SnapshotAnswer,
  SnapshotFile,
  SnapshotRequest,
  SnapshotsAnswer,
} from "../../../protocol/snapshots.ts";
import { bodyChunks, streamOf } from "../../http/body.ts";
import { CHANGING, LOOKING, route } from "../../http/route.ts";
import { sweepSoon } from "../sweep/sweep.ts";
import { restore } from "./restore.ts";
import { filePages, storedPages } from "./sources.ts";
import { describe, listSnapshots, loadSnapshot, markSnapshotDeleting, textOf } from "./store.ts";
import { takeSnapshot } from "./take.ts";

export const snapshotRoutes = [
  route(
    {
      method: "post",
      path: "/snapshots",
      summary: "Take a snapshot of the archive",
      access: "admin",
      changesLists: true,
      body: SnapshotRequest,
      answer: SnapshotAnswer,
    },
    ({ invocation, archive, body }) => takeSnapshot(invocation, archive, body),
  ),
  route(
    {
      ...LOOKING,
      path: "/snapshots",
      summary: "List every archive's snapshots, or with ?archive= one's",
      query: ListQuery,
      answer: SnapshotsAnswer,
    },
    async ({ invocation, query }) => ({
      ok: true,
      snapshots: await listSnapshots(invocation, query.archive),
    }),
  ),
  route(
    {
      ...CHANGING,
      path: "/snapshots/import",
      summary: "Restore a snapshot file as a new archive. The body is the file, so it cannot hold the key",
      global: "closed",
      query: z.object({ name: ArchiveName }),
      documentedBody: SnapshotFile,
      answer: RestoreAnswer,
      streamed: true,
    },
    ({ invocation, query: { name }, http }) =>
      restore(invocation, { name, state: "live" }, filePages(bodyChunks(http.req.raw, LIMITS.importBytes))),
  ),
  route(
    {
      ...LOOKING,
      path: "/snapshots/{id}",
      summary: "One snapshot",
      params: IdParams,
      answer: SnapshotAnswer,
    },
    async ({ invocation, params }) => ({
      ok: true,
      snapshot: describe(await loadSnapshot(invocation, params.id)),
    }),
  ),
  route(
    {
      ...LOOKING,
      path: "/snapshots/{id}/download",
      summary: "A snapshot's file",
      params: IdParams,
      answer: SnapshotFile,
    },
    async ({ invocation, params, http }) => {
      const snapshot = await loadSnapshot(invocation, params.id);
      return http.body(streamOf(textOf(invocation.db, snapshot), snapshot.size_bytes), 200, {
        "Content-Type": "application/json",
        "Content-Disposition": `attachment; filename="${snapshot.header.archive}-${snapshot.id}.snapshot.json"`,
      });
    },
  ),
  route(
    {
      ...CHANGING,
      path: "/snapshots/{id}/fork",
      summary: "Restore a snapshot as a new archive that shares its earlier history",
      global: "closed",
      params: IdParams,
      body: ForkRequest,
      answer: RestoreAnswer,
    },
    async ({ invocation, params, body: { name } }) => {
      const snapshot = await loadSnapshot(invocation, params.id);
      return restore(
        invocation,
        { name, state: "live" },
        storedPages(invocation.db, snapshot, { sharesHistory: true }),
      );
    },
  ),
  route(
    {
      ...CHANGING,
      method: "delete",
      path: "/snapshots/{id}",
      summary: "Delete a snapshot. Its forks stay",
      params: IdParams,
      answer: answer({}),
    },
    async ({ invocation, params }) => {
      await markSnapshotDeleting(invocation, params.id);
      sweepSoon(invocation);
      return { ok: true };
    },
  ),
];
