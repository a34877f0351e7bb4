import { byteLength } from "../protocol/bytes.ts";
import { invalid, quote } from "../protocol/errors.ts";
import type { Genome } from "../protocol/genome.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Spec, SpecChanges } from "../protocol/spec.ts";
import { axesOf, byName, genesOf } from "./genes/gene-space.ts";
import { canonicalText } from "./genes/genome.ts";
import { checkObjective } from "./objective.ts";

/** The finder of headless learners, which every spec has. */
export const SOAK_FINDER = "soak";

/** The spec that results from `changes`, or an error that names the field at fault. */
export function applySpecChanges(current: Spec, changes: SpecChanges = {}): Spec {
  const roles = changes.roles ?? current.roles;
  const finders = changes.finders ?? current.finders;
  const { rules } = changes;
  const spec: Spec = {
    genome_version: changes.genome_version ?? current.genome_version,
    roles,
    skills: changes.skills ?? current.skills,
    finders: finders.includes(SOAK_FINDER) ? finders : [SOAK_FINDER, ...finders],
    genes: withLiveRoles(changes.genes ?? current.genes, roles, current),
    weapons: changes.weapons ?? (changes.genes ? [] : current.weapons),
    objective: changes.objective ?? current.objective,
    rules: {
      min_samples: rules?.min_samples ?? current.rules.min_samples,
      candidate_max_samples: rules?.candidate_max_samples ?? current.rules.candidate_max_samples,
      n1_cv_prior: rules?.n1_cv_prior ?? current.rules.n1_cv_prior,
      calibrate_every: rules?.calibrate_every ?? current.rules.calibrate_every,
      approve_judges: rules?.approve_judges ?? current.rules.approve_judges,
    },
  };
  checkSizes(spec);
  for (const gene of genesOf(spec)) gene.check(`spec.genes.${gene.name}`);
  checkObjective(spec);
  return spec;
}

/** A gene whose role the new spec drops stays, without a role. Any other unknown role is a typing mistake. */
function withLiveRoles(genes: Spec["genes"], roles: string[], current: Spec): Spec["genes"] {
  return Object.fromEntries(
    Object.entries(genes).map(([name, { role, ...range }]) => {
      if (role !== undefined && roles.includes(role)) return [name, { ...range, role }];
      if (role === undefined || current.genes[name]?.role === role) return [name, range];
      throw invalid(`spec.genes.${name}.role`, `must be one of ${roles.join(", ")} (got ${quote(role)})`);
    }),
  );
}

function checkSizes(spec: Spec): void {
  const cells = spec.roles.length * spec.skills.length;
  if (cells > LIMITS.cells) {
    throw invalid("spec.roles", `times spec.skills must make at most ${LIMITS.cells} cells (got ${cells})`);
  }
  if (spec.finders.length > LIMITS.finders) {
    throw invalid("spec.finders", `must have at most ${LIMITS.finders} items, ${SOAK_FINDER} included`);
  }
  const axes = axesOf(spec);
  const genes = Object.keys(spec.genes).length;
  if (genes > LIMITS.genes)
    throw invalid("spec.genes", `must hold at most ${LIMITS.genes} genes (got ${genes})`);
  if (axes.length < 1 || axes.length > LIMITS.genesAndWeapons) {
    throw invalid(
      "spec.genes",
      `and spec.weapons must hold 1 to ${LIMITS.genesAndWeapons} in all (got ${axes.length})`,
    );
  }
  const longest: Genome = { v: spec.genome_version, ...byName(genesOf(spec), (gene) => gene.longest) };
  const bytes = byteLength(canonicalText(longest));
  if (bytes > LIMITS.genomeBytes) {
    const rule = `must fit a genome of ${LIMITS.genomeBytes} bytes, but could need ${bytes}; shorten their names`;
    throw invalid("spec.genes", rule);
  }
}
