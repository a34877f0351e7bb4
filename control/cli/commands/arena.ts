import { type Command, InvalidArgumentError } from "commander";
import { ARENA_KNOBS, PATCHABLE } from "../../arena/knobs.ts";
import type { Knobs } from "../../protocol/knobs.ts";
import { answerForArena } from "../evaluator/arena-lines.ts";
import { jsonText } from "../terminal/output.ts";

export function addArena(program: Command): void {
  program
    .command("arena")
    .description("be the evaluator of the bundled game, to try `balance` with")
    .option("--damage <weapon=factor>", "patch a weapon, as in railgun=0.5; may be given again", addToPatch)
    .option("--print-knobs", "print the game's knobs.json, and play nothing")
    .action(async ({ damage, printKnobs }: { damage?: Knobs; printKnobs?: boolean }) => {
      if (printKnobs) process.stdout.write(jsonText(ARENA_KNOBS));
      else await answerForArena(damage);
    });
}

function addToPatch(text: string, patch: Knobs = {}): Knobs {
  const [, name, factor] = /^(\w+)=(\d*\.?\d+)$/.exec(text) ?? [];
  const weapon = PATCHABLE.find((each) => each === name);
  if (!weapon)
    throw new InvalidArgumentError(`It must be one of ${PATCHABLE.join(", ")}, then = and a factor.`);
  return { ...patch, [`${weapon}_damage`]: Number(factor) };
}
