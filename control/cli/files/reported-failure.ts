import * as z from "zod";
import { counted } from "../../model/wording.ts";
import { invalid } from "../../protocol/errors.ts";
import { optional } from "../../protocol/fields.ts";
import { PlayedRun } from "../../protocol/findings.ts";
import { Knobs } from "../../protocol/knobs.ts";
import { Spec, TickLimit } from "../../protocol/spec.ts";
import { validate } from "../../protocol/validate.ts";
import { readJsonFile } from "./json-file.ts";

const Example = PlayedRun.pick({ genome: true, cell: true, seed: true, opponent: true, seat: true }).extend({
  knobs: optional(Knobs),
});

const Failures = z.array(z.object({ example: Example })).default([]);

const Report = z.object({
  failures: Failures,
  // Those of `tune`, and of `worth`.
  crashes: Failures,
  settings: z.array(z.object({ failures: Failures })).default([]),
  epoch: optional(z.int()),
  max_ticks: optional(TickLimit),
  played: optional(z.object({ spec: optional(Spec) })),
});

/** The example of a question's failure, counted from 1, with what the report says of how it was played. */
export function readReportedFailure(path: string, number: number) {
  return readJsonFile(path, (value) => {
    const { crashes, settings, epoch, max_ticks, played, ...report } = validate(Report, value, "the file");
    const failures = [...crashes, ...settings.flatMap((setting) => setting.failures), ...report.failures];
    const failure = failures[number - 1];
    if (!failure)
      throw invalid("failures", `has ${counted(failures.length, "item")}, so there is no number ${number}`);
    return { run: failure.example, epoch, max_ticks, spec: played?.spec };
  });
}
