import { counterparts, digestOf, verdictOn } from "../../../model/lab/transactions.ts";
import { invalid } from "../../../protocol/errors.ts";
import type {
  Replay,
  ReplayRequest,
  ReplaySummary,
  StepsAnswer,
  StepsQuery,
  StepVerdict,
} from "../../../protocol/studies.ts";
import type { Invocation } from "../../store/invocation.ts";
import { query } from "../../store/query.ts";
import type { Reach } from "../../store/reach.ts";
import { loadSnapshot } from "../snapshots/store.ts";
import { type Cursor, checkSource, checkStart, feed, nextTransactions } from "./feed.ts";
import type { Sandbox } from "./sandbox.ts";
import { type Advance, aboutStudy, createStudy, loadStudy, type Study } from "./store.ts";

interface Progress extends Cursor {
  share: number;
  summary: ReplaySummary;
  first_diverged_seq: number | null;
}

export async function createReplay(invocation: Invocation, request: ReplayRequest): Promise<Study> {
  const { from_seq = 0, to_seq } = request;
  if (to_seq !== undefined && from_seq > to_seq)
    throw invalid("from_seq", `must be at most to_seq (got ${from_seq})`);
  const snapshot = await loadSnapshot(invocation, request.snapshot_id);
  await checkSource(invocation.db, { ...snapshot, ...snapshot.header });
  await checkStart(invocation.db, snapshot.source_id, from_seq, "from_seq");
  return createStudy(invocation, snapshot, {
    kind: "replay",
    status: "running",
    definition: { from_seq },
    to_seq: { value: to_seq, field: "to_seq" },
  });
}

function progressOf({ progress, after_seq }: Study): Progress {
  const summary = { steps: 0, exact: 0, approximate: 0, diverged: 0 };
  const start: Progress = {
    after: after_seq,
    produced: after_seq,
    share: 0,
    summary,
    first_diverged_seq: null,
  };
  return progress === null ? start : JSON.parse(progress);
}

function firstReported({ definition, after_seq }: Study): number {
  return Math.max(JSON.parse(definition).from_seq, after_seq + 1);
}

export function describeReplay(study: Study): Replay {
  const { summary, first_diverged_seq } = progressOf(study);
  return {
    ...aboutStudy(study),
    from_seq: firstReported(study),
    to_seq: study.to_seq,
    summary,
    first_diverged_seq,
  };
}

export async function advanceReplay(study: Study, sandbox: Sandbox): Promise<Advance> {
  const progress = progressOf(study);
  // Making the sandbox was work enough for one step.
  if (study.progress === null) return { progress };
  const transactions = await nextTransactions(sandbox.db, study, progress.after);
  const recorded = transactions.flat();
  const last = recorded.at(-1);
  if (!last) return { progress, results: {} };

  const produced = await feed(sandbox, transactions, progress.produced);
  const replayed = counterparts(recorded, produced);
  const from = firstReported(study);
  const steps = recorded
    .filter(({ seq }) => seq >= from)
    .map((event): StepRow => {
      const counterpart = replayed.get(event);
      const [digest, again] = [digestOf(event), counterpart ? digestOf(counterpart) : null];
      const verdict = verdictOn(digest, again);
      const text = verdict === "exact" ? null : JSON.stringify(again);
      return { seq: event.seq, kind: event.kind, verdict, recorded: JSON.stringify(digest), replayed: text };
    });
  for (const { seq, verdict } of steps) {
    progress.summary.steps++;
    progress.summary[verdict]++;
    if (verdict === "diverged") progress.first_diverged_seq ??= seq;
  }
  const next: Progress = {
    ...progress,
    after: last.seq,
    produced: produced.at(-1)?.seq ?? progress.produced,
    share: (last.seq - study.after_seq) / (study.to_seq - study.after_seq),
  };
  return { progress: next, statements: steps.map((step) => insertStep({ ...step, id: study.id })) };
}

export async function readSteps(reach: Reach, id: number, page: StepsQuery): Promise<StepsAnswer> {
  await loadStudy(reach, "replay", id);
  const select = page.verdict === undefined || page.verdict === "exact" ? selectSteps : selectAmiss;
  const steps = (await reach.db.all(select({ ...page, id }))).map((row) => ({
    ...row,
    recorded: JSON.parse(row.recorded),
    replayed: JSON.parse(row.replayed ?? row.recorded),
  }));
  return { ok: true, steps, next: steps.at(-1)?.seq ?? page.after };
}

interface StepRow {
  seq: number;
  kind: string;
  verdict: StepVerdict;
  recorded: string;
  replayed: string | null;
}

const insertStep = query("seq kind verdict? recorded replayed id")(`
  INSERT OR REPLACE INTO replay_steps (study_id, seq, kind, verdict, recorded, replayed)
  SELECT id, @seq, @kind, @verdict, @recorded, @replayed FROM studies WHERE id = @id AND status = 'running'`);

function stepsQuery(condition: string) {
  return query("id after verdict? limit")<StepRow>(`
    SELECT seq, kind, verdict, recorded, replayed FROM replay_steps
    WHERE study_id = @id AND seq > @after AND ${condition} ORDER BY seq LIMIT @limit`);
}

const selectSteps = stepsQuery("verdict = coalesce(@verdict, verdict)");
const selectAmiss = stepsQuery("verdict = @verdict AND verdict <> 'exact'");
