import type { JSX } from "preact";
import { causeOf } from "../../model/findings/crash-cause.ts";
import { describeFinding } from "../../model/findings/wording.ts";
import { meetingText } from "../../model/versus.ts";
import type { Finding } from "../../protocol/findings.ts";
import { Command, commandWord } from "../parts/command.tsx";
import { Exclude } from "../parts/exclude.tsx";
import { Card } from "../parts/layout.tsx";

export function Findings({ findings }: { findings: Finding[] }): JSX.Element {
  return (
    <Card title="What broke" about="This epoch's crashes, and runs that lie far outside the usual.">
      {findings.map((finding) => (
        <details
          key={`${finding.kind} ${finding.kind === "crash" ? causeOf(finding.message) : finding.example.genome_hash + finding.example.seed}`}
        >
          <summary>{describeFinding(finding)}</summary>
          <Example {...finding} />
        </details>
      ))}
    </Card>
  );
}

function Example({ kind, error, example }: Finding): JSX.Element {
  const { job_id, genome_hash, cell, seed } = example;
  return (
    <div class="example">
      {error && <pre>{error}</pre>}
      <p>
        For example, genome <code>{genome_hash}</code> in {cell} on seed {seed}
        {meetingText(example)}.{job_id && " To see it again:"}
      </p>
      {job_id && (
        <Command name="rerun" flags={{ evaluator: "YOUR GAME" }} operand={commandWord(job_id, "JOB")} />
      )}
      {kind === "outlier" && (
        <div class="actions">
          {job_id && <Exclude cover={{ field: "job_id", value: job_id }} label="Exclude the run" />}
          <Exclude cover={{ field: "genome_hash", value: genome_hash }} label="Exclude the genome" />
        </div>
      )}
    </div>
  );
}
