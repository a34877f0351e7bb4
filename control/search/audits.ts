import { splitCell } from "../model/cell.ts";
import type { Random } from "../model/math/random.ts";
import { sum } from "../model/math/vector.ts";
import { SEED_RANGE } from "../protocol/jobs.ts";
import type { Spec } from "../protocol/spec.ts";
import { defaultChild } from "./children.ts";
import type { PlannedJob, PlannerView } from "./jobs.ts";
import type { PlannerState } from "./state.ts";

/** One skill's audits of the default genome serve every role, so it gets this many for each of an elite's. */
const DEFAULT_WEIGHT = 2;

/** An audit is lost when its job fails. */
const ORDINARY_LOSSES = 2;
const LOSS_WEIGHT = 4;

/** Spends the audits' credit on whoever has had the fewest. The choice never looks at a result, so it adds no bias. */
export function planAudits(
  spec: Spec,
  { credit, lostAudits }: PlannerState,
  view: PlannerView,
  limit: number,
  random: Random,
): PlannedJob[] {
  const count = Math.min(limit, Math.floor(credit.audits));
  credit.audits -= Math.floor(credit.audits);
  if (count === 0 || view.elites.length === 0) return [];

  const child = defaultChild(spec);
  const spent = (finished: number, genomeHash: string, isThere: (cell: string) => boolean): number => {
    const own = (runs: PlannerState["lostAudits"]): number =>
      runs.filter((run) => run.genome_hash === genomeHash && isThere(run.cell)).length;
    // A few lost audits are ordinary. Beyond that they count heavily, or a subject that never finishes would take them all.
    return (
      Math.max(finished, LOSS_WEIGHT * (own(lostAudits) - ORDINARY_LOSSES)) +
      own(view.running.filter(({ job }) => job === "audit"))
    );
  };

  const elites = view.elites.map(({ cell, genome_hash, name, verified_samples }) => ({
    job: { cell, genome_hash, label: `AUDIT of ${name}` },
    audits: spent(verified_samples, genome_hash, (other) => other === cell),
    weight: 1,
  }));
  const baselines = spec.skills.flatMap((skill) => {
    const isThere = (cell: string): boolean => splitCell(cell).skill === skill;
    const cell = view.elites.find((elite) => isThere(elite.cell))?.cell;
    const finished = sum(
      view.defaultAudits.filter((audit) => isThere(audit.cell)).map((audit) => audit.samples),
    );
    if (cell === undefined) return [];
    const job = { cell, genome_hash: child.hash, label: "AUDIT of the default genome", child };
    return { job, audits: spent(finished, child.hash, isThere), weight: DEFAULT_WEIGHT };
  });

  const subjects = random.sample([...elites, ...baselines], Infinity);
  return Array.from({ length: count }, () => {
    const next = subjects.reduce((least, other) =>
      other.audits / other.weight < least.audits / least.weight ? other : least,
    );
    next.audits++;
    return { ...next.job, job: "audit", purpose: "audit", seed: random.below(SEED_RANGE) };
  });
}
