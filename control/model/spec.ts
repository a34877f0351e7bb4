import { byteLength } from "../protocol/bytes.ts";
import { invalid, quote } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { GeneSpec, Spec, SpecChanges } from "../protocol/spec.ts";
import { usualPlacement } from "./cell.ts";
import { withoutDefaults } from "./defaults.ts";
import { axesOf, byName, genesOf } from "./genes/gene-space.ts";
import { canonicalText } from "./genes/genome.ts";
import { originOf } from "./genes/number-gene.ts";
import { checkMeasures, measuresOf, needsSlack, rolesOf } from "./measures.ts";
import { admitObjective } from "./objective.ts";
import { admitVersus } from "./versus.ts";

/** The finder of headless learners, which every spec has. */
export const SOAK_FINDER = "soak";

/**
 * The spec for a new epoch or archive, or an error that names the field at fault. It fixes where each gene's steps and each
 * measure's edges lie, so a stored spec goes on meaning what it meant.
 */
export function freshSpec(current: Spec, changes?: SpecChanges): Spec {
  const merged = merge(current, changes);
  const genes = Object.entries(merged.genes).map(([name, gene]) => [
    name,
    withoutDefaults({ ...gene, origin: originOf(gene) }, {}),
  ]);
  const exact = new Set(measuresOf(merged).flatMap((measure) => (needsSlack(measure) ? measure.name : [])));
  const measures = Object.entries(merged.measures ?? {}).map(([name, measure]) => [
    name,
    withoutDefaults({ ...measure, exact_edges: exact.has(name) }, { exact_edges: false }),
  ]);
  return checked(
    {
      ...merged,
      genes: Object.fromEntries(genes),
      ...(merged.measures && { measures: Object.fromEntries(measures) }),
    },
    current,
    changes,
  );
}

/** The same for a spec that was stored, whose steps and edges stay where they are. */
export function applySpecChanges(current: Spec, changes?: SpecChanges): Spec {
  return checked(merge(current, changes), current, changes);
}

/** A field at its default is left out. That gives each spec one text, which is the one that snapshots and ledgers have hashed. */
function merge(current: Spec, changes: SpecChanges = {}): Spec {
  const { rules = {}, skills = current.skills, finders = current.finders } = changes;
  const { roles, measures } = applyRoleChanges(current, changes, skills);
  const kept = isWhole(changes) ? undefined : current.rules;
  const { placement = kept?.placement, search_seed = kept?.search_seed, max_ticks = kept?.max_ticks } = rules;
  return {
    genome_version: changes.genome_version ?? current.genome_version,
    roles,
    skills,
    finders: finders.includes(SOAK_FINDER) ? finders : [SOAK_FINDER, ...finders],
    genes: withLiveRoles(changes.genes ?? current.genes, roles, current),
    weapons: changes.weapons ?? (changes.genes ? [] : current.weapons),
    objective: admitObjective(changes.objective ?? current.objective, skills),
    ...(measures && { measures }),
    rules: {
      min_samples: rules.min_samples ?? current.rules.min_samples,
      candidate_max_samples: rules.candidate_max_samples ?? current.rules.candidate_max_samples,
      n1_cv_prior: rules.n1_cv_prior ?? current.rules.n1_cv_prior,
      calibrate_every: rules.calibrate_every ?? current.rules.calibrate_every,
      approve_judges: rules.approve_judges ?? current.rules.approve_judges,
      ...(placement && placement !== usualPlacement({ measures }) && { placement }),
      ...(max_ticks && { max_ticks }),
      ...(typeof search_seed === "number" && { search_seed }),
    },
  };
}

/** A whole spec, as `spec show` prints it, leaves a field out because it is at its default, and not to keep it. */
function isWhole(changes: SpecChanges): boolean {
  const { genome_version, roles, skills, finders, genes, weapons, objective, rules } = changes;
  return [genome_version, roles, skills, finders, genes, weapons, objective, rules].every(
    (part) => part !== undefined,
  );
}

/** Measures take the place of roles, and other roles take the place of measures. */
function applyRoleChanges(
  current: Spec,
  changes: SpecChanges,
  skills: string[],
): Pick<Spec, "roles" | "measures"> {
  const isGiven = (roles: string[]): boolean =>
    JSON.stringify(changes.roles ?? roles) === JSON.stringify(roles);
  const keepsMeasures = isGiven(current.roles) && !isWhole(changes);
  const { measures = {} } = changes.measures || !keepsMeasures ? changes : current;
  if (Object.keys(measures).length === 0) return { roles: changes.roles ?? current.roles };
  checkMeasures({ measures, skills });
  const roles = rolesOf(measuresOf({ measures }));
  // A file that `spec show` printed still lists the old roles after its bins have been edited.
  if (!isGiven(roles) && !(current.measures && isGiven(current.roles))) {
    throw invalid("spec.roles", "must be left out of a spec with measures, whose bins make the roles");
  }
  return { roles, measures: JSON.parse(JSON.stringify(measures)) };
}

/** A gene whose role the new spec drops stays, without a role. Any other unknown role is a typing mistake. */
function withLiveRoles(genes: Spec["genes"], roles: string[], current: Spec): Spec["genes"] {
  return Object.fromEntries(
    Object.entries(genes).map(([name, gene]) => {
      const { role } = gene;
      if (role === undefined || roles.includes(role)) return [name, withoutDefaults(gene, GENE_DEFAULTS)];
      if (current.genes[name]?.role === role)
        return [name, withoutDefaults(gene, { ...GENE_DEFAULTS, role })];
      throw invalid(`spec.genes.${name}.role`, `must be one of ${roles.join(", ")} (got ${quote(role)})`);
    }),
  );
}

const GENE_DEFAULTS: Partial<GeneSpec> = { type: "number", scale: "linear" };

/** Opponents come last, since their genomes can be read only by a sound spec. */
function checked(spec: Spec, current: Spec, changes: SpecChanges = {}): Spec {
  check(spec);
  const kept = isWhole(changes) ? undefined : current.versus;
  const { versus = kept } = changes;
  const opponents = versus?.opponents ?? kept?.opponents ?? [];
  return versus ? { ...spec, versus: admitVersus(spec, opponents, current.versus?.opponents ?? []) } : spec;
}

function check(spec: Spec): void {
  for (const gene of genesOf(spec)) gene.check(`spec.genes.${gene.name}`);
  const cells = spec.roles.length * spec.skills.length;
  if (cells > LIMITS.cells) {
    throw invalid("spec.roles", `times spec.skills must make at most ${LIMITS.cells} cells (got ${cells})`);
  }
  if (spec.finders.length > LIMITS.finders) {
    throw invalid("spec.finders", `must have at most ${LIMITS.finders} items, ${SOAK_FINDER} included`);
  }
  const axes = axesOf(spec);
  if (axes.length < 1 || axes.length > LIMITS.axes) {
    throw invalid(
      "spec.genes",
      `and spec.weapons must hold 1 to ${LIMITS.axes} in all, where a choice counts once for each option (got ${axes.length})`,
    );
  }
  const shared = axes.find(
    ({ group, name }, index) =>
      axes.findIndex((other) => other.group === group && other.name === name) < index,
  );
  if (shared)
    throw invalid(
      `spec.genes.${shared.gene.name}`,
      `clashes with another gene over the name ${quote(shared.name)}`,
    );
  const longest = { v: spec.genome_version, ...byName(genesOf(spec), (gene) => gene.longest) };
  const bytes = byteLength(canonicalText(longest));
  if (bytes > LIMITS.genomeBytes) {
    const rule = `must fit a genome of ${LIMITS.genomeBytes} bytes, but could need ${bytes}; shorten their names`;
    throw invalid("spec.genes", rule);
  }
}
