/** What the commands for snapshots, replays and experiments have in common. */
import type { Command } from "commander";
import type * as z from "zod";
import { dependantsText } from "../../model/lab/wording.ts";
import { ExperimentsAnswer } from "../../protocol/experiments.ts";
import { answer } from "../../protocol/fields.ts";
import { connect, type GlobalFlags } from "../terminal/command.ts";
import { anId } from "../terminal/flags.ts";
import { print, type Row, tableOf, warn } from "../terminal/output.ts";

type Noun = "snapshot" | "replay" | "experiment";

/** A command, by its plural too, that lists by default and can delete. */
export function addStored<Answer>(
  program: Command,
  noun: Noun,
  description: string,
  schema: z.ZodType<Answer>,
  rowsOf: (answer: Answer) => Row[],
): Command {
  const group = program.command(noun).alias(`${noun}s`).description(description);
  group
    .command("list", { isDefault: true })
    .description(`list the archive's ${noun}s, newest first`)
    .option("--all", "those of every archive")
    .action(async (flags: GlobalFlags & { all?: boolean }) => {
      const listed = await connect(flags).get(`/${noun}s${flags.all ? "?archive=" : ""}`, schema);
      const none = flags.all
        ? `No ${noun}s.`
        : `No ${noun}s of ${flags.archive}. --all lists every archive's.`;
      print(flags, listed, tableOf(rowsOf(listed), (row) => row) || none);
    });
  group
    .command("delete")
    .description(`delete the ${noun}`)
    .argument("<id>", `the ${noun}`, anId)
    .action(async (id: number, flags: GlobalFlags) => {
      const api = connect(flags);
      const others =
        noun === "snapshot" ? await api.get("/experiments?archive=", ExperimentsAnswer) : undefined;
      print(flags, await api.delete(`/${noun}s/${id}`, answer({})), `Deleted ${noun} ${id}.`);
      const lost = dependantsText(id, others?.experiments ?? []);
      if (lost) warn(lost);
    });
  return group;
}
