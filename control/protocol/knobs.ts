import * as z from "zod";
import { named } from "./fields.ts";
import { GeneValue } from "./genome.ts";
import { LIMITS } from "./limits.ts";
import { GeneSpec } from "./spec.ts";

/** A knob is a setting of the game, where a gene is a setting of the bot. A job has only those that differ from their default. */
export const Knobs = z.record(z.string(), GeneValue);
export type Knobs = z.infer<typeof Knobs>;

const KnobSpec = GeneSpec.omit({ role: true, origin: true }).extend({
  default: GeneSpec.shape.default.describe("What the game does today"),
});

/** What `knobs.json` holds, apart from its `$schema`. */
export const KnobSpecs = named(KnobSpec, LIMITS.knobs);
export type KnobSpecs = z.infer<typeof KnobSpecs>;

export const KNOBS_SCHEMA_FILE = "knobs.schema.json";

/** For editors to complete and check `knobs.json` with. */
export function knobsJsonSchema(): object {
  const file = z.object({ $schema: z.string().optional() }).catchall(KnobSpec);
  return z.toJSONSchema(file.meta({ title: "Persona Control knobs" }), { io: "input", target: "draft-7" });
}
