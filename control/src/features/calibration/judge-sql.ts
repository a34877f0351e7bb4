import type { Shadow } from "../../../model/judge/judging.ts";
import { query } from "../../store/query.ts";

export interface JudgeRow extends Shadow {
  id: number;
  status: "champion" | "challenger" | "retired";
  epoch: number;
  created_ms: number;
  crowned_ms: number | null;
  parent_id: number | null;
  samples: number;
  weights: string;
  drift_factor: number;
  approved: number;
  rolled_back: number;
  champion_id: number;
}

/** A judge's status is not stored. It follows from the archive's two pointers. */
function judgesQuery(rest: string) {
  return query<{ archive: number; id?: number }, JudgeRow>("id")(`
    SELECT j.id, iif(j.id = champion_id, 'champion', iif(j.id = challenger_id, 'challenger', 'retired')) AS status,
      epoch, created_ms, crowned_ms, parent_id, samples, weights, drift_factor, shadow_n, error, champion_error,
      approved, rolled_back, champion_id
    FROM calibration CROSS JOIN judges j USING (archive_id)
    WHERE calibration.archive_id = @archive AND ${rest}`);
}

export const selectReigning = judgesQuery("j.id IN (champion_id, challenger_id)");

export const selectJudge = judgesQuery("j.id = @id");

/** Judges that were never champion are listed, and kept, only while they are among the newest. */
export const IS_NOTABLE =
  "(crowned_ms IS NOT NULL OR id > (SELECT max(id) - 20 FROM judges WHERE archive_id = @archive))";

export const selectNotable = judgesQuery(
  `${IS_NOTABLE} ORDER BY j.id = champion_id DESC, j.id DESC LIMIT 200`,
);

export const selectChampion = query<{ archive: number }, { weights: string }>()(`
  SELECT weights FROM calibration CROSS JOIN judges USING (archive_id)
  WHERE calibration.archive_id = @archive AND id = champion_id`);

/** Follows the statement that moved the pointer directly. */
export const markCrowned = query<{ archive: number; id: number; now: number }>("id")(`
  UPDATE judges SET crowned_ms = @now WHERE changes() > 0 AND archive_id = @archive AND id = @id`);
