import type { Command } from "commander";
import { z } from "zod";
import { admitSeed } from "../../src/core/admission.ts";
import { invalid } from "../../src/core/errors.ts";
import { LIMITS } from "../../src/core/limits.ts";
import { warningsField } from "../../src/core/posted-genome.ts";
import { validate } from "../../src/core/validate.ts";
import { Seed, SeedsAnswer, type SeedsRequest } from "../../src/core/wire/epochs.ts";
import { type Spec, SpecAnswer } from "../../src/core/wire/spec.ts";
import { inChunks } from "../chunks.ts";
import { action, connect } from "../command.ts";
import { hasField, readJsonFile } from "../json-file.ts";
import { counted, printOutcome } from "../output.ts";

export function addSeed(program: Command): void {
  program
    .command("seed")
    .description("add your own genomes, to be tried first")
    .argument("<file>", 'JSON: a list of {cell, genome, mean_s?}, {"seeds": […]}, or what `export` writes')
    .action(
      action(async (flags, file) => {
        const api = connect(flags);
        const { spec } = await api.get("/personas/spec", SpecAnswer);
        const { seeds, warnings } = readJsonFile(file, (value) => seedsIn(value, spec));
        const outcomes: SeedsAnswer["seeds"] = [];
        let failure: Error | undefined;
        for (const chunk of inChunks(seeds, LIMITS.seedsPerRequest)) {
          const answer = await api
            .post("/personas/seeds", { seeds: chunk }, SeedsAnswer)
            .catch((error: Error) => error);
          if (answer instanceof Error) {
            failure = answer;
            break;
          }
          outcomes.push(...answer.seeds);
        }
        const added = outcomes.filter((seed) => seed.added).length;
        const known = outcomes.length - added;
        const text = [
          ...warnings.map((warning) => `warning: ${warning}`),
          `Added ${counted(added, "seed")}${known > 0 ? `; the archive had ${known} already` : ""}.`,
        ];
        printOutcome(flags, { added, seeds: outcomes, ...warningsField(warnings) }, text.join("\n"), failure);
      }),
    );
}

/** Checks them all before any is sent, so that a fault leaves the archive as it was. */
function seedsIn(value: unknown, spec: Spec): SeedsRequest & { warnings: string[] } {
  const name = ["seeds", "elites", "bots"].find((field) => hasField(value, field)) ?? "seeds";
  const list = hasField(value, name) ? value[name] : hasField(value, "genome") ? [value] : value;
  const seeds = validate(z.record(z.string(), z.array(Seed)), { [name]: list })[name] ?? [];
  if (seeds.length < 1 || seeds.length > LIMITS.openSeeds) {
    throw invalid(name, `must hold 1 to ${LIMITS.openSeeds} genomes (got ${seeds.length})`);
  }
  return {
    seeds,
    warnings: seeds.flatMap((seed, index) => admitSeed(spec, seed, `${name}.${index}`).warnings),
  };
}
