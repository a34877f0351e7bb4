import { DEFAULT_SPEC } from "../../../model/default-spec.ts";
import { applySpecChanges } from "../../../model/spec.ts";
import { type ArchiveSummary, MAIN_ARCHIVE } from "../../../protocol/archives.ts";
import { ApiError } from "../../../protocol/errors.ts";
import type { SpecChanges } from "../../../protocol/spec.ts";
import { loadHead } from "../../store/archive-context.ts";
import type { Act } from "../../store/invocation.ts";
import { insertArchive } from "../../store/new-archive.ts";
import { query } from "../../store/query.ts";
import { inReach } from "../../store/reach.ts";

export async function createArchive(act: Act, name: string, changes?: SpecChanges): Promise<void> {
  const spec = applySpecChanges(DEFAULT_SPEC, changes);
  if (name === MAIN_ARCHIVE || !(await insertArchive(act, name, spec))) throw nameTaken(name);
  // So that its first result takes one trip.
  await loadHead(act, name);
}

export function nameTaken(name: string): ApiError {
  return new ApiError("conflict", `An archive named ${name} exists already.`, { field: "name" });
}

export async function listArchives(act: Act): Promise<ArchiveSummary[]> {
  if (act.heldTo === undefined) await loadHead(act, MAIN_ARCHIVE);
  return act.db.all(selectArchives(act));
}

const selectArchives = query<{ heldTo?: number }, ArchiveSummary>(`
  SELECT a.name, a.epoch, a.created_ms,
    json_array_length(e.spec, '$.roles') * json_array_length(e.spec, '$.skills') AS cells,
    (SELECT count(*) FROM elites WHERE elites.archive_id = a.id AND elites.epoch = a.epoch) AS elites
  FROM archives a JOIN epochs e ON e.archive_id = a.id AND e.epoch = a.epoch
  WHERE ${inReach("a.id")} AND a.state = 'live' ORDER BY a.name`);
