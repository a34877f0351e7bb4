import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { storySentences } from "../../model/story/story.ts";
import { hasAuditedReadings } from "../../model/verification.ts";
import { gainText, percentText, verifiedText } from "../../model/wording.ts";
import type { Elite } from "../../protocol/personas.ts";
import type { Page } from "../../questions/sheet.ts";
import { figure, NONE } from "../parts/format.ts";
import { Card, Heading, Sentences } from "../parts/layout.tsx";
import { TableCard } from "../parts/table.tsx";
import { CurveCard } from "../personas/curve-card.tsx";
import { Genes } from "../personas/genes.tsx";
import { Grid } from "../personas/grid.tsx";
import { Section } from "./sheet-page.tsx";

const READINGS_SHOWN = 6;
const DAY = new Intl.DateTimeFormat("en", { dateStyle: "long" });

export function ArchivePage({ story, tables, watch }: Page & { kind: "archive" }): JSX.Element {
  const { archive, written_ms, spec, personas, progress } = story;
  const [selected, select] = useState("");
  const chosen = personas.elites.find(({ cell }) => cell === selected);
  const [watched, command] = watch.find(([cell]) => cell === selected || !chosen) ?? [];
  const { label, unit } = spec.objective;
  return (
    <>
      <Heading
        title={`The bots of ${archive}`}
        about={`Epoch ${personas.epoch}, on ${DAY.format(written_ms)}`}
      />
      <Card title="In short">
        <Sentences sentences={storySentences(story)} />
      </Card>
      <Card
        class="board"
        title="The best bot of each style"
        about={`Its mean ${label}${unit && ` (${unit})`} on fresh runs. Choose a cell to see its genes.`}
      >
        <Grid spec={spec} personas={personas} selected={selected} onSelect={select} />
        {chosen && <Genes spec={spec} genome={chosen.genome} />}
      </Card>
      {command && (
        <Card
          title={`Watch ${watched} play`}
          about="Choose a cell above for its bot, and worst or best for its other runs. Give a command that starts your game with a window."
        >
          <pre class="next">{command}</pre>
        </Card>
      )}
      {progress && <CurveCard spec={spec} progress={progress} />}
      <TableCard
        title="Each bot"
        about="All from audits, with 95% intervals in brackets."
        rows={personas.elites}
        columns={[
          ["Bot", ({ name, cell }) => (cell === selected ? <b>{name}</b> : name), "name"],
          [label, (elite) => verifiedText(spec.objective, elite), "number"],
          [
            "Against the default",
            ({ vs_default }) => (vs_default ? gainText(spec.objective, vs_default) : NONE),
            "number",
          ],
          ["Plays its style", ({ fidelity }) => (fidelity === null ? NONE : percentText(fidelity)), "number"],
          ["What it does", deedsText, "wide"],
        ]}
      />
      {tables.map((table) => (
        <Section key={table.title} {...table} />
      ))}
    </>
  );
}

function deedsText(elite: Elite): string {
  if (!hasAuditedReadings(elite)) return NONE;
  const readings = Object.entries({ ...elite.measures, ...elite.metrics }).slice(0, READINGS_SHOWN);
  return readings.map(([name, mean]) => `${name} ${figure(mean)}`).join("; ") || NONE;
}
