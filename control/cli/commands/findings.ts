import type { Command } from "commander";
import { commandLine, type Place } from "../../model/command-line.ts";
import { describeFinding } from "../../model/findings/wording.ts";
import { meetingText } from "../../model/versus.ts";
import { type Finding, FindingsAnswer } from "../../protocol/findings.ts";
import { showing } from "../terminal/command.ts";
import { lines } from "../terminal/output.ts";

export function addFindings(program: Command): void {
  program
    .command("findings")
    .description("list this epoch's crashes and possible exploits, each with a run to play again")
    .action(
      showing("/personas/findings", FindingsAnswer, ({ epoch, findings }, place) => {
        const none = `No job of epoch ${epoch} has failed, and no run looks like an exploit.`;
        return findings.map((finding) => textOf(finding, place)).join("\n\n") || none;
      }),
    );
}

function textOf(finding: Finding, place: Place): string {
  const { job_id, genome_hash, cell, seed } = finding.example;
  const exclude = commandLine(place, "exclusions add", { "genome-hash": genome_hash, reason: "exploit" });
  return lines(
    describeFinding(finding),
    finding.error?.split("\n").slice(1),
    `  For example, genome ${genome_hash} in ${cell} on seed ${seed}${meetingText(finding.example)}.`,
    job_id && `  To see it again: ${commandLine(place, "rerun", { evaluator: "YOUR GAME" }, job_id)}`,
    finding.kind === "outlier" && `  To take it out: ${exclude}`,
  );
}
