import { constants } from "node:os";
import { createInterface } from "node:readline";
import { type Command, Option } from "commander";
import type * as z from "zod";
import { Api } from "../../client/api.ts";
import type { Place } from "../../model/command-line.ts";
import { whyForbidden } from "../../protocol/access.ts";
import { MAIN_ARCHIVE } from "../../protocol/archives.ts";
import { ApiError } from "../../protocol/errors.ts";
import { SelfAnswer } from "../../protocol/keys.ts";
import { LOOPBACK, USUAL_PORT } from "../system/address.ts";
import { recall, USUAL_DATA_DIR } from "../system/data-dir.ts";
import { type OutputFlags, print } from "./output.ts";

/** What every command takes. */
export interface GlobalFlags extends OutputFlags {
  url?: string;
  key?: string;
  archive: string;
}

const USUAL_URL = `http://${LOOPBACK}:${USUAL_PORT}`;

export function withGlobalFlags(program: Command): Command {
  const fromEnv = (flag: string, help: string, name: string): Option => new Option(flag, help).env(name);
  return program
    .addOption(
      fromEnv(
        "--url <url>",
        `the Worker; else the one served from this folder, else ${USUAL_URL}`,
        "CONTROL_URL",
      ),
    )
    .addOption(fromEnv("--key <key>", "its key; else that of the one served from this folder", "CONTROL_KEY"))
    .addOption(fromEnv("--archive <name>", "the archive", "CONTROL_ARCHIVE").default(MAIN_ARCHIVE))
    .option("--json", "print JSON, for programs")
    .hook("preAction", (_, command) => {
      // So every action finds the global flags among its own.
      for (const [name, value] of Object.entries(program.opts())) command.setOptionValue(name, value);
    });
}

/** Where a command acts, for the commands that it prints. Those are sent around, so any credentials or query stay out. */
export function placeOf({ archive, url }: GlobalFlags): Place {
  return { archive: archive || MAIN_ARCHIVE, url: url?.replace(/(?<=\/\/)[^/]*@|[?#].*/g, "") || undefined };
}

export function connect({ url, key, archive }: GlobalFlags, timeoutMs?: number): Api {
  const served = recall(USUAL_DATA_DIR, "url") ?? USUAL_URL;
  const address = url || served;
  // The folder's key goes to the folder's own Worker, and to no other.
  const isServedHere = address.replace(/\/+$/, "").replace("//localhost:", `//${LOOPBACK}:`) === served;
  const found = key || (isServedHere ? recall(USUAL_DATA_DIR, "key") : undefined);
  if (!found) {
    const ways = "Set CONTROL_KEY, give --key, or run this in the folder where `personactl serve` runs.";
    throw new ApiError("unauthorized", `There is no key. ${ways}`);
  }
  return new Api(address, found, archive || MAIN_ARCHIVE, timeoutMs);
}

/** Refuses a key that is not an admin's before any run is played. `why` is a sentence that says what needs one. */
export async function checkIsAdmin(api: Api, why: string): Promise<void> {
  const forbidden = whyForbidden(await api.get("/keys/self", SelfAnswer), { access: "admin" });
  if (forbidden) throw new ApiError("forbidden", `${why} ${forbidden}`);
}

/** An action that reads `path`, and prints the answer itself or `textOf` it. */
export function showing<Answer>(
  path: string,
  schema: z.ZodType<Answer>,
  textOf: (answer: Answer, place: Place) => string,
): (flags: GlobalFlags) => Promise<void> {
  return async (flags) => {
    const answer = await connect(flags).get(path, schema);
    print(flags, answer, textOf(answer, placeOf(flags)));
  };
}

/** Asks the person at the terminal. It gives nothing when there is none. Ctrl-C and Ctrl-D mean no. */
export async function ask(question: string): Promise<boolean | undefined> {
  if (!process.stdin.isTTY) return undefined;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.once("SIGINT", () => {
    process.exitCode = 128 + constants.signals.SIGINT;
    terminal.close();
  });
  const reply = await new Promise<string | undefined>((resolve) => {
    terminal.once("close", resolve).question(`${question} [y/N] `, resolve);
  });
  terminal.close();
  if (reply === undefined) process.stderr.write("\n");
  return /^y(es)?$/i.test(reply?.trim() ?? "");
}
