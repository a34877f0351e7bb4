/** Reads the `--set NAME=VALUE` flags. */
import { ARENA_KNOBS } from "../../arena/knobs.ts";
import { commandLine } from "../../model/command-line.ts";
import { type Knob, knobsOf } from "../../model/knobs.ts";
import { checkKnown } from "../../model/nearest-name.ts";
import { quote } from "../../protocol/errors.ts";
import { named } from "../../protocol/fields.ts";
import { GeneValue } from "../../protocol/genome.ts";
import type { Knobs } from "../../protocol/knobs.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { validate } from "../../protocol/validate.ts";
import { playsArena } from "../evaluator/arena.ts";
import { readKnobsFile } from "../files/knobs-file.ts";
import { placeOf } from "../terminal/command.ts";
import { badInput } from "../terminal/exit.ts";
import type { QuestionFlags } from "./command.ts";

export interface SetFlags {
  evaluator?: string;
  fleet?: true;
  knobs?: string;
  set?: string[];
}

/** Where the game's knobs are known, each is checked, and those that are at their default are left out. */
export function knobsSetBy({ evaluator, fleet, knobs: file, set = [] }: SetFlags): Knobs {
  const isArena = evaluator === undefined ? !fleet : playsArena(evaluator);
  const known =
    file !== undefined ? knobsOf(readKnobsFile(file)) : isArena ? knobsOf(ARENA_KNOBS) : undefined;
  const seen = new Set<string>();
  const entries = set.flatMap((given) => {
    const [, name, text] = /^\s*(.+?)\s*=\s*(.+?)\s*$/.exec(given.normalize("NFC")) ?? [];
    if (!name || !text) throw badInput(`--set must be NAME=VALUE (got ${quote(given)}).`);
    if (seen.has(name)) throw badInput(`--set names ${quote(name)} twice. Remove one.`);
    seen.add(name);
    if (known)
      checkKnown(
        "knob",
        name,
        known.map((knob) => knob.name),
      );
    const knob = known?.find((each) => each.name === name);
    const value = knob ? checkedValue(knob, text) : valueIn(text);
    return value === knob?.default ? [] : [[name, value]];
  });
  return validate(named(GeneValue, LIMITS.knobs), Object.fromEntries(entries), "--set");
}

function valueIn(text: string): GeneValue {
  if (/^(true|false)$/i.test(text)) return /^t/i.test(text);
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : text;
}

function checkedValue(knob: Knob, text: string): GeneValue {
  const value = knob.kind === "choice" ? text : valueIn(text);
  const [expected, outside] = [knob.whyRefused(value), knob.whyOutside(value)];
  if (expected) throw badInput(`--set ${knob.name} must be ${expected} (got ${quote(value)}).`);
  if (outside) throw badInput(`--set ${knob.name} is ${text}, ${outside}.`);
  return value;
}

/** The command that tries these knobs on the bots and the game of another question. */
export function balanceCommand(flags: QuestionFlags & SetFlags, set: Knobs): string {
  const { evaluator, fleet, build, knobs, archiveFile, spec, epoch, maxTicks, field, restart } = flags;
  const patch = Object.entries(set).map(([name, value]) => `${name}=${value}`);
  const given = {
    evaluator,
    fleet,
    build,
    knobs,
    set: patch,
    field,
    "archive-file": archiveFile,
    spec,
    epoch,
    "max-ticks": maxTicks,
    restart: restart || undefined,
  };
  return `npx ${commandLine(placeOf(flags), "balance", given)}`;
}
