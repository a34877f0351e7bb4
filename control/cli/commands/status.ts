import type { Command } from "commander";
import type { Api } from "../../client/api.ts";
import { readFindings, readProgress } from "../../client/archive-view.ts";
import { commandLine, type Place } from "../../model/command-line.ts";
import { changesNote, epochChanges } from "../../model/epoch-changes.ts";
import { summariseFindings } from "../../model/findings/wording.ts";
import { opponentsText } from "../../model/versus.ts";
import { gainText, verifiedText } from "../../model/wording.ts";
import { type Archive, readEpoch } from "../files/live-elites.ts";
import { connect, type GlobalFlags, placeOf } from "../terminal/command.ts";
import { renderCurve } from "../terminal/curve.ts";
import { epochOption } from "../terminal/flags.ts";
import { renderGrid } from "../terminal/grid.ts";
import { lines, type Outcome, print, table, timeOf } from "../terminal/output.ts";

export function addStatus(program: Command): void {
  program
    .command("status")
    .description("show the grid of elites, the learning curve and any findings")
    .addOption(epochOption())
    .action(async (flags: GlobalFlags & { epoch?: number }) => {
      const api = connect(flags);
      const current = await readEpoch(api);
      const isEarlier = (flags.epoch ?? current.epoch) !== current.epoch;
      const { report, text } = isEarlier
        ? beside(await readEpoch(api, flags.epoch), current, placeOf(flags))
        : await statusOf(api, current, placeOf(flags));
      print(flags, { ...report, archive: api.archive }, `Archive ${api.archive} at ${api.url}\n${text}`);
    });
}

async function statusOf(api: Api, archive: Archive, place: Place): Promise<Outcome> {
  const [progress, findings] = await Promise.all([readProgress(api), readFindings(api)]);
  const { spec, pinned, recent } = archive;
  const text = lines(
    renderGrid(archive, place, progress),
    spec.versus && `In this epoch the bots play both seats against ${opponentsText(spec)}.`,
    renderCurve(spec, progress),
    summariseFindings(findings, place),
    pinned && `Pinned: ${pinned.genome_hash} in ${pinned.cell}.`,
    recent[0]
      ? `The last run was posted at ${timeOf(recent[0].ts)}.`
      : `No runs yet. \`${commandLine(place, "evolve")}\` plays some.`,
  );
  return { report: { ...archive, progress, findings }, text };
}

function beside(earlier: Archive, current: Archive, place: Place): Outcome {
  const changes = epochChanges(earlier, current);
  const rows = changes.map(({ cell, change, ...elites }) => [
    cell,
    verifiedText(earlier.spec.objective, elites.earlier),
    verifiedText(current.spec.objective, elites.current),
    ...(change ? [gainText(current.spec.objective, change), change.verdict] : ["", ""]),
  ]);
  const head = ["cell", `epoch ${earlier.epoch}`, `epoch ${current.epoch}, now`, "change", ""];
  return {
    report: {
      ...earlier,
      current_epoch: current.epoch,
      changes: changes.map(({ cell, change }) => ({ cell, ...change })),
    },
    text: lines(renderGrid(earlier, place), rows.length > 0 && [table(head, rows), changesNote(changes)]),
  };
}
