import type { Command } from "commander";
import { ApiError } from "../../protocol/errors.ts";
import { REQUEST_MS } from "../learner/from-flags.ts";
import { readLive } from "../offline/live.ts";
import { flushSpool, withLocalArchive } from "../offline/local-archive.ts";
import { planUpload } from "../offline/plan.ts";
import { nextStep, planReport, planText } from "../offline/plan-report.ts";
import { hasStaleBuild, sendSamples } from "../offline/send-samples.ts";
import { sendSeedGenomes } from "../offline/send-seeds.ts";
import { contestOf, SOURCE_FILE } from "../offline/source.ts";
import { type StateFlags, StateFolder, withStateFlags } from "../offline/state-folder.ts";
import { action, connect, type GlobalFlags } from "../terminal/command.ts";
import { badInput } from "../terminal/exit.ts";
import { type Outcome, printOutcome } from "../terminal/output.ts";

interface Flags extends StateFlags, GlobalFlags {
  apply?: boolean;
  asSeeds?: boolean;
}

export function addUpload(program: Command): void {
  withStateFlags(program.command("upload"))
    .description("show which elites of `offline` beat the live ones, and send them with --apply")
    .option("--apply", "send their samples to the live archive")
    .option("--as-seeds", "save them as seeds, when the live archive no longer takes their samples")
    .action(action<Flags>(upload));
}

async function upload(flags: Flags): Promise<void> {
  const api = connect(flags, REQUEST_MS);
  const folder = new StateFolder(flags, api);
  // Holding a folder makes it, and a mistyped one should not be made.
  if (folder.has(SOURCE_FILE)) await folder.hold();
  const source = folder.read(SOURCE_FILE);
  if (!source) {
    const ways = "Run `personactl offline` first, or give the --url, --archive and --state that it had.";
    throw new ApiError("not_found", `There is no local archive in ${folder.dir}. ${ways}`);
  }

  const live = await readLive(api);
  const contest = contestOf(source, api, live);
  const { mismatch } = contest;
  if (mismatch && flags.apply && !flags.asSeeds) throw mismatch;
  const plan = await withLocalArchive(folder, undefined, async (local, ending) => {
    await flushSpool(folder, local, ending);
    return planUpload(folder, local, contest.rivals);
  });
  if (!mismatch && flags.asSeeds && !flags.apply && !hasStaleBuild(plan, live.terms)) {
    throw badInput(`The live archive is still at epoch ${source.epoch}, so the samples count. Give --apply.`);
  }

  const isSeeding = mismatch !== undefined || !flags.apply;
  const isDryRun = !flags.apply && !flags.asSeeds;
  const { report, text, error }: Outcome = isDryRun
    ? { report: {}, text: `A dry run: nothing was sent. ${nextStep(plan, contest)}` }
    : await (isSeeding
        ? sendSeedGenomes(folder, plan, api, live.terms.spec)
        : sendSamples(folder, plan, api));
  printOutcome(
    flags,
    { state: folder.dir, dry_run: isDryRun, ...planReport(plan, contest), ...report },
    `${planText(plan, contest)}\n${text}`,
    error,
  );
}
