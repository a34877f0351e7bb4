/** Which genes matter, for `personactl report`, from what `worth --genes` wrote. */

import * as z from "zod";
import { listed, MOST_NAMED } from "../../model/wording.ts";
import { invalid } from "../../protocol/errors.ts";
import type { SheetTable } from "../../protocol/sheet.ts";
import { JudgedChange } from "../../protocol/sheet.ts";
import type { Spec } from "../../protocol/spec.ts";
import { validate } from "../../protocol/validate.ts";
import { changeText, scoreName } from "../effect-wording.ts";
import { type Bot, differingCells } from "../question.ts";
import { tableOf } from "../sheet.ts";
import { isChanged } from "../statistics/effect.ts";
import { settingText } from "./sentences.ts";

const Effect = JudgedChange.extend({
  relative: z.object({ diff: z.number(), low: z.number(), high: z.number() }).nullable(),
});

const GenesReport = z.object({
  of: z.literal("genes", 'must be "genes", as `worth --genes` writes it'),
  bots: z.array(z.object({ cell: z.string(), genome_hash: z.string() })),
  ignored: z.array(z.string()),
  settings: z.array(
    z.object({
      name: z.string(),
      value: z.union([z.number(), z.boolean(), z.string()]),
      overall: Effect,
      by_skill: z.array(Effect.extend({ skill: z.string() })),
      by_style: z.array(Effect.extend({ role: z.string() })),
    }),
  ),
});

export function geneTables(file: unknown, { objective }: Spec, elites: Bot[]): SheetTable[] {
  const { bots, ignored, settings } = validate(GenesReport, file, "the file");
  const others = differingCells(elites, bots);
  if (others.length > 0)
    throw invalid(
      "bots",
      `are not the archive's elites in ${listed(others, MOST_NAMED)}. Run \`worth --genes\` again`,
    );

  const about = `What one value of one gene does to the bots' ${scoreName(objective)}, against each bot's own value. The largest change comes first.`;
  return tableOf({ title: "Which genes matter", about }, settings, [
    ["Gene", settingText, "name"],
    ["Change", ({ overall }) => changeText(objective, overall), "number"],
    ["Against zero", ({ overall }) => (objective.targets ? "" : { bar: overall }), "wide"],
    [
      "Verdict",
      ({ name, overall }) => (ignored.includes(name) ? "changed no run" : { verdict: overall.verdict }),
    ],
    [
      "Shown for",
      ({ by_skill, by_style }) =>
        [...by_style, ...by_skill]
          .filter(isChanged)
          .map(
            (effect) => `${"role" in effect ? effect.role : effect.skill} ${changeText(objective, effect)}`,
          )
          .join(", "),
      "wide",
    ],
  ]);
}
