import { z } from "zod";
import { answer, Label, named, optional, text, withDefault } from "./fields.ts";
import { GeneValue } from "./genome.ts";
import { LIMITS } from "./limits.ts";

function names(item: z.ZodType<string>, max: number) {
  return z
    .array(item)
    .max(max)
    .refine((list) => new Set(list).size === list.length, "must not name anything twice");
}

const CellPart = Label.refine((name) => !name.includes(":"), 'must not hold ":", which joins role and skill');
const ObjectiveValue = z.number().min(-LIMITS.objectiveMagnitude).max(LIMITS.objectiveMagnitude);

/** A gene as a spec gives it. Its kind, in model/genes, checks that the fields go together. */
export const GeneSpec = z.strictObject({
  min: GeneValue,
  max: GeneValue,
  default: GeneValue,
  role: optional(Label),
});
export type GeneSpec = z.infer<typeof GeneSpec>;

const Rules = z.strictObject({
  min_samples: z.int().min(2, "must be at least 2, since a score needs two samples").max(10_000),
  candidate_max_samples: z.int().min(1).max(10_000),
  // From 1 up, a worse negative mean would get the same or a higher upper bound.
  n1_cv_prior: z.number().min(0).lt(1),
  calibrate_every: z.int().min(1).max(1_000_000_000),
  approve_judges: z.boolean(),
});

const specFields = {
  genome_version: z.int().min(0),
  roles: names(CellPart, LIMITS.cells).min(1),
  skills: names(CellPart, LIMITS.cells).min(1),
  finders: names(Label, LIMITS.finders),
  genes: named(GeneSpec),
  weapons: names(
    Label.refine((id) => id !== "__proto__", 'must not be "__proto__"'),
    LIMITS.genes,
  ),
  objective: z.strictObject({
    label: withDefault(Label, "score"),
    unit: withDefault(text(LIMITS.labelLength), ""),
    min: ObjectiveValue,
    max: ObjectiveValue,
  }),
};

export const Spec = z.strictObject({ ...specFields, rules: Rules }).meta({ id: "Spec" });
export type Spec = z.infer<typeof Spec>;

export const RuleChanges = z.strictObject({
  min_samples: optional(Rules.shape.min_samples),
  candidate_max_samples: optional(Rules.shape.candidate_max_samples),
  n1_cv_prior: optional(Rules.shape.n1_cv_prior),
  calibrate_every: optional(Rules.shape.calibrate_every),
  approve_judges: optional(Rules.shape.approve_judges),
});

/** What a caller gives: any key that it leaves out keeps its current value. */
export const SpecChanges = z
  .strictObject({
    genome_version: optional(specFields.genome_version),
    roles: optional(specFields.roles),
    skills: optional(specFields.skills),
    finders: optional(specFields.finders),
    genes: optional(specFields.genes),
    weapons: optional(specFields.weapons),
    objective: optional(specFields.objective),
    rules: optional(RuleChanges),
  })
  .meta({ id: "SpecChanges" });
export type SpecChanges = z.infer<typeof SpecChanges>;

export const SpecAnswer = answer({
  epoch: z.int(),
  spec: Spec,
  builds: z.array(z.string()).describe("The builds that this epoch accepts; empty for any"),
  patch_ids: z.array(z.string()).describe("The patches that this epoch accepts; empty for any"),
  created_ms: z.int().describe("When the archive was made, which tells it from another of the same name"),
});
export type SpecAnswer = z.infer<typeof SpecAnswer>;
