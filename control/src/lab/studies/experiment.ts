import type { Act } from "../../act.ts";
import { invalid } from "../../core/errors.ts";
import type {
  Definition,
  Experiment,
  ExperimentResults,
  ExperimentSummary,
} from "../../core/wire/experiments.ts";
import { loadSnapshot } from "../snapshots/store.ts";
import { checkSource } from "./feed.ts";
import { aboutStudy, createStudy, type Study } from "./store.ts";

export async function createExperiment(act: Act, definition: Definition): Promise<Study> {
  const snapshot = await loadSnapshot(act.db, definition.snapshot_id);
  const { event_seq } = snapshot.header;
  const { from_seq, to_seq } = definition.stimuli?.ledger ?? {};
  if (from_seq !== undefined && (from_seq <= event_seq || from_seq > (to_seq ?? from_seq))) {
    const rule = `must be above ${event_seq}, up to which the snapshot holds every act, and at most to_seq`;
    throw invalid("stimuli.ledger.from_seq", `${rule} (got ${from_seq})`);
  }
  if (!definition.stimuli?.results) await checkSource(act.db, { ...snapshot, ...snapshot.header });
  return createStudy(act, snapshot, {
    kind: "experiment",
    status: "draft",
    definition,
    to_seq: { value: to_seq, field: "stimuli.ledger.to_seq" },
  });
}

export function describeExperiment(study: Study): Experiment {
  const definition: Definition = JSON.parse(study.definition);
  const results: ExperimentResults | null = JSON.parse(study.results ?? "null");
  const { name = null, hypothesis = null } = definition;
  return { ...aboutStudy(study), name, hypothesis, passed: results?.passed ?? null, definition, results };
}

export function summariseExperiment(study: Study): ExperimentSummary {
  const { definition, results, ...summary } = describeExperiment(study);
  return summary;
}
