import * as z from "zod";
import { answer, Label, named, optional, text, withDefault } from "./fields.ts";
import { GeneNumber, GeneValue, Genome, PostedGenome } from "./genome.ts";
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
  type: optional(z.enum(["number", "int", "bool", "choice"])).describe("By default a number"),
  min: optional(GeneNumber).describe("For a number or an int"),
  max: optional(GeneNumber).describe("For a number or an int"),
  options: optional(names(Label, LIMITS.axes)).describe("For a choice. Their order means nothing"),
  default: GeneValue.describe("What the bot does today"),
  scale: optional(z.enum(["linear", "log"])).describe(
    "log searches by ratios, for a range of several powers of ten",
  ),
  step: optional(GeneNumber.positive()).describe(
    "The gap between its values: by default 0.001, or 1 for an int",
  ),
  origin: optional(GeneNumber).describe("The Worker sets this. Steps count from here, and without it from 0"),
  role: optional(Label).describe("The role that more of this gene makes a bot play"),
});
export type GeneSpec = z.infer<typeof GeneSpec>;

const Measure = z.strictObject({
  min: ObjectiveValue,
  max: ObjectiveValue,
  bins: z.int().min(1).max(LIMITS.cells).describe("How many equal parts the range is cut into"),
  labels: optional(z.array(optional(CellPart))).describe("Names for the bins, from the lowest"),
  exact_edges: optional(z.boolean()).describe(
    "The Worker sets this where binary rounding would put a value on an edge into the bin below",
  ),
});

const Objective = z.strictObject({
  label: withDefault(Label, "score"),
  unit: withDefault(text(LIMITS.labelLength), ""),
  min: ObjectiveValue,
  max: ObjectiveValue,
  kind: optional(z.enum(["number", "win"])).describe(
    "By default a number. A win is 1, a draw 0.5 and a loss 0",
  ),
  goal: optional(z.enum(["max", "min", "target"])).describe("By default max"),
  targets: optional(named(ObjectiveValue, LIMITS.cells)).describe(
    "With the goal target: the mean that each skill should have",
  ),
  tolerance: optional(ObjectiveValue.positive()).describe(
    "With the goal target: how near counts as met. By default 0.05 for a win, and else a tenth of the target",
  ),
});

/** As much of an objective as it takes to write a score. */
export const Scale = z.object({ kind: Objective.shape.kind, unit: Objective.shape.unit });
export type Scale = z.infer<typeof Scale>;

export const TickLimit = z.int().min(1).max(Number.MAX_SAFE_INTEGER);

const Rules = z.strictObject({
  min_samples: z.int().min(2, "must be at least 2, since a score needs two samples").max(10_000),
  candidate_max_samples: z.int().min(1).max(10_000),
  // From 1 up, a worse negative mean would get the same or a higher upper bound.
  n1_cv_prior: z.number().min(0).lt(1),
  calibrate_every: z.int().min(1).max(1_000_000_000),
  approve_judges: z.boolean(),
  placement: optional(z.enum(["run", "genome"])).describe(
    "Whether a sample counts in the cell that its run played, or all of a genome's at one skill count together. By default genome with measures, and else run",
  ),
  max_ticks: optional(TickLimit).describe(
    "The most ticks that a run may last. Without it, an epoch takes the limit of its first learner",
  ),
  search_seed: optional(z.int()).describe(
    "Makes planning repeatable: the same claims and results, in the same order, give the same jobs",
  ),
});

function versusWith<Given extends z.ZodType>(genome: Given) {
  const opponent = z.strictObject({
    genome,
    share: z.number().min(0).max(1e9).describe("How often it is met, against the others' shares"),
    name: optional(Label),
    role: optional(Label).describe("The role that it is told to play. By default the spec's first"),
    skill: optional(Label).describe("Only bots of this skill meet it. By default all do"),
  });
  return z
    .strictObject({
      opponents: optional(z.array(opponent).max(LIMITS.opponents)).describe(
        "Whom the epoch's bots learn against. Without any they meet the default genome. Left out, they stay as they are, and [] takes them away",
      ),
    })
    .describe("For a game in which two bots meet");
}

const specFields = {
  genome_version: z.int().min(0),
  roles: names(CellPart, LIMITS.cells).min(1),
  skills: names(CellPart, LIMITS.cells).min(1),
  finders: names(Label, LIMITS.finders),
  genes: named(GeneSpec, LIMITS.genes),
  weapons: names(
    Label.refine((id) => id !== "__proto__", 'must not be "__proto__"'),
    LIMITS.genes,
  ),
  objective: Objective,
  measures: optional(named(Measure, LIMITS.measures)).describe(
    "Numbers that a run reports about how it played. Their bins make the roles",
  ),
};

export const Spec = z
  .strictObject({ ...specFields, rules: Rules, versus: optional(versusWith(Genome)) })
  .meta({ id: "Spec" });
export type Spec = z.infer<typeof Spec>;

export const RuleChanges = z.strictObject({
  min_samples: optional(Rules.shape.min_samples).describe("Samples needed to hold a cell; at first 4"),
  candidate_max_samples: optional(Rules.shape.candidate_max_samples).describe(
    "Samples after which a genome is no longer a candidate; at first 12",
  ),
  n1_cv_prior: optional(Rules.shape.n1_cv_prior).describe(
    "A run's assumed spread over its mean, until calibrated; at first 0.6",
  ),
  calibrate_every: optional(Rules.shape.calibrate_every).describe(
    "Outcomes between calibrations; at first 200",
  ),
  approve_judges: optional(Rules.shape.approve_judges).describe("Whether a person must approve a new judge"),
  placement: Rules.shape.placement,
  max_ticks: TickLimit.nullish().describe("The most ticks that a run may last. null takes the limit away"),
  search_seed: z.int().nullish().describe("Makes planning repeatable. null takes the seed away"),
});

/** What a caller gives: any key that it leaves out keeps its current value. */
export const SpecChanges = z
  .strictObject({
    $schema: optional(z.string()).describe("For editors. It is not stored"),
    genome_version: optional(specFields.genome_version),
    roles: optional(specFields.roles),
    skills: optional(specFields.skills),
    finders: optional(specFields.finders).describe("The kinds of machine that may post. soak is always one"),
    genes: optional(specFields.genes),
    weapons: optional(specFields.weapons),
    objective: optional(
      Objective.extend({ min: optional(ObjectiveValue), max: optional(ObjectiveValue) }),
    ).describe("A win needs no min or max"),
    measures: specFields.measures,
    rules: optional(RuleChanges),
    versus: versusWith(PostedGenome)
      .nullish()
      .describe("For a game in which two bots meet. null makes it a game of one side"),
  })
  .meta({ id: "SpecChanges" });
export type SpecChanges = z.infer<typeof SpecChanges>;

export const SPEC_SCHEMA_FILE = "spec.schema.json";

/** For editors to complete and check a spec file with. */
export function specJsonSchema(): object {
  return {
    ...z.toJSONSchema(SpecChanges.meta({ title: "Persona Control spec" }), {
      io: "input",
      target: "draft-7",
    }),
  };
}

export const SpecAnswer = answer({
  epoch: z.int(),
  spec: Spec,
  builds: z.array(z.string()).describe("The builds that this epoch accepts; empty for any"),
  patch_ids: z.array(z.string()).describe("The patches that this epoch accepts; empty for any"),
  max_ticks: optional(TickLimit).describe("The epoch's tick limit: the spec's, or else its first learner's"),
  restart: optional(z.boolean()).describe("Set while one run of the game is known to leak into the next"),
  created_ms: z.int().describe("When the archive was made, which tells it from another of the same name"),
  started_ms: z
    .int()
    .describe("When the epoch began. A restore keeps it, so a device can tell whose results it holds"),
});
export type SpecAnswer = z.infer<typeof SpecAnswer>;
