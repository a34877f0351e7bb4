/** An experiment's steps: make the subject, override its rules, feed it page by page, and report. */

import {
  givenResults,
  givenRuns,
  hasOwnCadence,
  isBeforeStretch,
  isFed,
} from "../../../model/lab/stimuli.ts";
import { type RecordedTransaction, resultsIn, transactionsOf } from "../../../model/lab/transactions.ts";
import { applySpecChanges } from "../../../model/spec.ts";
import { ApiError } from "../../../protocol/errors.ts";
import type { LedgerEvent } from "../../../protocol/events.ts";
import type { Definition } from "../../../protocol/experiments.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import type { Spec } from "../../../protocol/spec.ts";
import { loadContext } from "../../store/archive-context.ts";
import { CHUNK_ROWS, only } from "../../store/database.ts";
import { calibrateChunk } from "../calibration/calibrate.ts";
import { countBacklog } from "../calibration/chunk-sql.ts";
import { postResults } from "../results/post.ts";
import { type Holders, readHolders, reportOn } from "./experiment-report.ts";
import { type Cursor, feed, nextTransactions } from "./feed.ts";
import { overrideRules } from "./overrides.ts";
import type { Sandbox } from "./sandbox.ts";
import type { Advance, Study } from "./store.ts";

interface Progress extends Cursor, Holders {
  share: number;
  stage: "made" | "feeding" | "fed";
  runs: number;
  /** The recorded time at which the stretch began. */
  began_ms?: number;
}

const CALIBRATIONS_PER_STEP = 100;
const GIVEN_PER_STEP = 5 * LIMITS.batchResults;

export async function advanceExperiment(study: Study, sandbox: Sandbox): Promise<Advance> {
  const definition: Definition = JSON.parse(study.definition);
  if (study.progress === null) {
    const before = await readHolders(sandbox);
    const cursor = { after: study.after_seq, produced: study.after_seq };
    const progress: Progress = { ...cursor, stage: "made", share: 0, runs: 0, before, recorded: before };
    return { progress };
  }
  const progress: Progress = JSON.parse(study.progress);
  if (progress.stage === "made") {
    const rules = definition.overrides?.rules;
    if (rules) await overrideRules(sandbox, study.created_ms, rules);
    return { progress: Object.assign(progress, { stage: "feeding" }) };
  }
  if (hasOwnCadence(definition) && (await calibrateWhatIsDue(sandbox, study.created_ms))) return { progress };
  if (progress.stage === "fed") return { progress, results: await reportOn(sandbox, definition, progress) };
  const feedNext = definition.stimuli?.results ? feedGiven : feedLedger;
  return { progress: await feedNext(study, sandbox, definition, progress) };
}

/** Chunks of a fixed size, so that it does not matter how far feeding has run ahead. False when none was due. */
async function calibrateWhatIsDue(sandbox: Sandbox, now: number): Promise<boolean> {
  const invocation = sandbox.invocationAt(now, "system");
  const { archive, spec } = await loadContext(invocation, sandbox.name);
  const { calibrate_every } = spec.rules;
  const { outcomes } = only(await sandbox.db.all(countBacklog({ archive })));
  if (outcomes < calibrate_every) return false;
  const size = Math.min(calibrate_every, CHUNK_ROWS);
  const chunks = Math.min(Math.floor((outcomes - calibrate_every) / size) + 1, CALIBRATIONS_PER_STEP);
  for (let chunk = 0; chunk < chunks; chunk++) await calibrateChunk(invocation, archive, size);
  return true;
}

/** A result that was fed before an interruption is a duplicate afterwards. */
async function feedGiven(
  study: Study,
  sandbox: Sandbox,
  definition: Definition,
  progress: Progress,
): Promise<Progress> {
  const invocation = sandbox.invocationAt(study.created_ms, study.created_by);
  const total = givenRuns(definition);
  const runs = Math.min(total, progress.runs + GIVEN_PER_STEP);
  const given = givenResults(definition, await loadContext(invocation, sandbox.name), progress.runs, runs);
  while (given.length > 0) {
    const batch = given.splice(0, LIMITS.batchResults);
    const answers = await postResults(
      invocation,
      sandbox.name,
      batch.map(({ result }) => result),
    );
    for (const [place, answer] of answers.entries()) {
      if (!(answer instanceof ApiError)) continue;
      throw new ApiError("invalid", `stimuli.results.${batch[place]?.index} was refused: ${answer.message}`);
    }
  }
  return { ...progress, runs, share: runs / (total || 1), stage: runs === total ? "fed" : "feeding" };
}

async function feedLedger(
  study: Study,
  sandbox: Sandbox,
  definition: Definition,
  progress: Progress,
): Promise<Progress> {
  const page = untilNextEpoch(await nextTransactions(sandbox.db, study, progress.after)).flat();
  const next = { ...progress };
  const fed: LedgerEvent[] = [];
  const { runs = Infinity, seconds = Infinity } = definition.duration ?? {};
  for (const event of page) {
    const isTaken = isFed(definition, event);
    if (isTaken && !isBeforeStretch(definition, event)) next.began_ms ??= event.ts;
    const isOver = event.ts > (next.began_ms ?? event.ts) + 1000 * seconds;
    if (event.kind !== "promotion" && (isOver || next.runs >= runs)) break;
    next.after = event.seq;
    next.recorded = heldAfter(event, next.recorded);
    if (!isTaken) continue;
    fed.push(withOverrides(event, definition));
    next.runs += resultsIn([event]).length;
  }
  next.produced =
    (await feed(sandbox, transactionsOf(fed), progress.produced)).at(-1)?.seq ?? progress.produced;
  const share = (next.after - study.after_seq) / (study.to_seq - study.after_seq || 1);
  return { ...next, share, stage: next.after === page.at(-1)?.seq ? "feeding" : "fed" };
}

/** What is due in one epoch is calibrated before the next begins. */
function untilNextEpoch(transactions: RecordedTransaction[]): RecordedTransaction[] {
  const opening = transactions.findIndex(([{ kind }], index) => kind === "epoch" && index > 0);
  return opening < 0 ? transactions : transactions.slice(0, opening);
}

function withOverrides(event: LedgerEvent, { overrides }: Definition): LedgerEvent {
  if (event.kind !== "epoch") return event;
  return { ...event, data: { ...event.data, spec: applySpecChanges(event.data.spec as Spec, overrides) } };
}

function heldAfter({ kind, data }: LedgerEvent, held: Holders["recorded"]): Holders["recorded"] {
  if (kind === "epoch") return [];
  // Its successor, if it has one, is in the next event.
  const { left } = Object(data.digest);
  const vacated = left ? [left] : data.vacated;
  if (Array.isArray(vacated)) return held.filter(({ cell }) => !vacated.includes(cell));
  if (kind !== "promotion") return held;
  const holder = { cell: String(data.cell), name: String(data.name), genome_hash: String(data.genome_hash) };
  return [...held.filter(({ cell }) => cell !== holder.cell), holder];
}
