import "./personas.css";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { describeEmitters } from "../../model/progress/wording.ts";
import type { Overview } from "../../protocol/live.ts";
import { acceptedText } from "../parts/format.ts";
import { Card, Heading } from "../parts/layout.tsx";
import { adjust, param } from "../state/address.ts";
import { CurveCard } from "./curve-card.tsx";
import { Detail } from "./detail.tsx";
import { Findings } from "./findings.tsx";
import { FirstSteps } from "./first-steps.tsx";
import { Grid } from "./grid.tsx";
import { NewEpoch } from "./new-epoch.tsx";
import { PinBanner } from "./pin.tsx";
import { useFindings, useProgress } from "./readings.ts";
import { RunsTable } from "./runs.tsx";
import { foremost, standingsOf } from "./standing.ts";
import { Summary } from "./summary.tsx";

const RUNS_SHOWN = 10;

function select(cell: string, isChosen: boolean): void {
  adjust({ cell });
  // On a narrow screen the detail lies below the grid.
  if (isChosen) document.querySelector(".detail h2")?.scrollIntoView({ block: "nearest" });
}

export function View({ overview }: { overview: Overview }): JSX.Element {
  const { spec, epoch } = overview.terms;
  const { elites, pinned, recent } = overview.personas;
  const [progress, findings] = [useProgress(overview), useFindings(overview)];
  const all = standingsOf(spec, overview.personas, overview.forerunners);
  // Chosen once, so that the detail does not jump about while it is read.
  const first = useMemo(() => foremost(all), [epoch, elites.length > 0, recent.length > 0]);
  const standing = all.find(({ cell }) => cell === (param("cell") ?? first)) ?? all[0] ?? { cell: "" };
  const { label, unit } = spec.objective;
  const verified = all.filter((each) => each.verified).length;
  return (
    <>
      <Heading
        title="Personas"
        about={`Epoch ${epoch} · ${elites.length} of ${all.length} cells held · ${verified}\u00a0verified${acceptedText(overview.terms)}`}
        actions={<NewEpoch overview={overview} />}
      />
      {pinned && <PinBanner {...pinned} elites={elites} />}
      {recent.length === 0 ? (
        <FirstSteps terms={overview.terms} />
      ) : (
        <Summary overview={overview} progress={progress.value} findings={findings} />
      )}
      {findings && findings.length > 0 && <Findings findings={findings} />}
      <div class="personas">
        <Card
          class="board"
          title={`Verified ${label}${unit && ` (${unit})`}`}
          about="The best bot of each style, and its mean on fresh runs. Those runs never decide who holds a cell, so no lucky win is in it."
        >
          <Grid
            spec={spec}
            personas={overview.personas}
            standings={all}
            selected={standing.cell}
            onSelect={select}
          />
        </Card>
        <Detail overview={overview} standing={standing} />
        <CurveCard
          spec={spec}
          progress={progress.value}
          error={progress.error}
          note={progress.value && describeEmitters(progress.value)}
        />

        <Card title="Latest runs">
          <RunsTable label="Latest runs" spec={spec} runs={recent.slice(0, RUNS_SHOWN)} />
        </Card>
      </div>
    </>
  );
}
