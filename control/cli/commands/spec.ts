import { isDeepStrictEqual } from "node:util";
import type { Command } from "commander";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { ApiError } from "../../protocol/errors.ts";
import { SpecAnswer, specJsonSchema } from "../../protocol/spec.ts";
import { readSpecFile } from "../files/spec-file.ts";
import { action, connect } from "../terminal/command.ts";
import { print, writeOut } from "../terminal/output.ts";
import { createArchive } from "./archives.ts";
import { startEpoch } from "./epoch.ts";

export function addSpec(program: Command): void {
  const spec = program.command("spec").description("show the spec, or apply one from a file");

  spec
    .command("show", { isDefault: true })
    .description("print the spec, as a file that `spec apply` takes")
    .action(
      action(async (flags) => {
        const answer = await connect(flags).get("/personas/spec", SpecAnswer);
        print(flags, answer, JSON.stringify(answer.spec, null, 2));
      }),
    );

  spec
    .command("schema")
    .description("print a JSON Schema of the spec, which editors complete it with")
    .action(() => writeOut(`${JSON.stringify(specJsonSchema(), null, 2)}\n`));

  spec
    .command("apply")
    .description("start an epoch with this spec if it differs, or create the archive with it")
    .argument(
      "<file>",
      "a spec, as JSON; keys that it leaves out keep their values, but `genes` is the whole list",
    )
    .option("--note <text>", "why, for the ledger")
    .option("--yes", "do not ask at a terminal")
    .action(
      action<{ note?: string; yes?: boolean }>(async (flags, file) => {
        const api = connect(flags);
        const current = await api.get("/personas/spec", SpecAnswer).catch((error) => {
          if (!(error instanceof ApiError && error.code === "not_found")) throw error;
        });
        const wanted = readSpecFile(file, current?.spec ?? DEFAULT_SPEC);
        if (!current) return createArchive(api, flags, wanted);
        if (!isDeepStrictEqual(wanted, current.spec)) {
          return startEpoch(
            api,
            { ...flags, build: current.builds, patchId: current.patch_ids },
            current,
            wanted,
          );
        }
        const { epoch } = current;
        print(
          flags,
          { ok: true, epoch, changed: false },
          `Epoch ${epoch} has this spec already. Nothing changed.`,
        );
      }),
    );
}
