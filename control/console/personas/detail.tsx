import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { geneChanges } from "../../model/genes/gene-space.ts";
import { defaultGenome } from "../../model/genes/genome.ts";
import { hasAuditedReadings, verdictAmong } from "../../model/verification.ts";
import { counted, gainRange, gainSize, percentText, rangeText } from "../../model/wording.ts";
import type { Overview } from "../../protocol/live.ts";
import { type Elite, GenomeAnswer } from "../../protocol/personas.ts";
import type { Spec } from "../../protocol/spec.ts";
import { figure, inUnit, NONE, unbroken } from "../parts/format.ts";
import { Awaited, Badge, Card, type Fact, Facts } from "../parts/layout.tsx";
import { linkTo } from "../state/address.ts";
import { isArena } from "../state/live.ts";
import { useEpoch, useReading } from "../state/reading.ts";
import { Genes } from "./genes.tsx";
import { Lineage } from "./lineage.tsx";
import { Pin } from "./pin.tsx";
import { RunsTable } from "./runs.tsx";
import { type Standing, titleOf } from "./standing.ts";

const RUNS_SHOWN = 50;
const SCORE_NOTES = {
  max: "mean less one error",
  min: "mean plus one error",
  target: "off target, plus one error",
};

export function Detail({ overview, standing }: { overview: Overview; standing: Standing }): JSX.Element {
  const { spec, epoch } = overview.terms;
  const { cell, elite, candidate, forerunner } = standing;
  const shown = elite ?? candidate;
  const path = shown && `/personas/genomes/${shown.genome_hash}?limit=${RUNS_SHOWN}`;
  const reading = useReading(path, GenomeAnswer, `${shown?.samples} ${elite?.verified_samples}`);
  const isDefault = useMemo(
    () => !!shown && geneChanges(spec, defaultGenome(spec), shown.genome).length === 0,
    [shown?.genome_hash, epoch],
  );
  if (!shown)
    return (
      <Card
        class="detail"
        title={cell}
        about={`No run has played this cell in epoch ${epoch}. Leased jobs aim at empty cells first.`}
      />
    );

  const { genome_hash, genome } = shown;
  const title = elite || forerunner ? titleOf(standing) : `${titleOf(standing)} for ${cell}`;
  const source = elite && hasAuditedReadings(elite) ? "" : ", in the lucky runs that won the cell";
  const facts: Fact[] = [
    [
      "Mean",
      inUnit(spec, shown.samples > 0 ? shown.mean_s : null),
      shown.samples > 0 ? "flattered by selection" : "not played in this epoch",
    ],
    ["Score", inUnit(spec, shown.score_s), SCORE_NOTES[spec.objective.goal ?? "max"]],
    [
      "Runs",
      shown.samples,
      elite
        ? elite.capped_samples > 0 && `${elite.capped_samples} capped`
        : `a cell takes ${spec.rules.min_samples}`,
    ],
  ];
  if (elite) facts.unshift(...auditFacts(spec, elite, isDefault), ["Found by", elite.finder, elite.build]);
  return (
    <Card
      class="detail"
      title={title}
      about={
        <>
          {cell} · <code>{genome_hash}</code>
        </>
      }
      actions={
        <>
          {isArena.value && (
            <a class="button" href={linkTo("watch", { genome: genome_hash, cell })}>
              Watch
            </a>
          )}
          <Pin cell={cell} genome_hash={genome_hash} title={title} pinned={overview.personas.pinned} />
        </>
      }
    >
      <Facts facts={facts} />
      {!elite && forerunner && <Earlier {...forerunner} />}
      {isDefault ? (
        <Badge>This is the default genome</Badge>
      ) : (
        elite && <Belief verdict={verdictAmong(spec, overview.personas.elites)(elite)} />
      )}
      <Means title={`Measures${source}`} means={elite?.measures ?? {}} />
      <Means title={`Metrics${source}`} means={elite?.metrics ?? {}} />
      <Genes spec={spec} genome={genome} parent={reading.value?.ancestors[0]?.genome} />
      <Awaited reading={reading}>
        {(answer) => (
          <>
            <Lineage spec={spec} genome={answer} />
            <details>
              <summary>Its latest runs</summary>
              <RunsTable
                label="Its latest runs"
                spec={spec}
                runs={answer.samples.filter((run) => run.epoch === epoch)}
              />
            </details>
          </>
        )}
      </Awaited>
    </Card>
  );
}

function Earlier({ cell, epoch }: { cell: string; epoch: number }): JSX.Element {
  const then = useEpoch(epoch).value;
  const verified = then?.elites.find((elite) => elite.cell === cell)?.verified_s ?? null;
  return (
    <p>
      It held this cell in epoch {epoch}
      {then && verified !== null && `, with a verified score of ${inUnit(then.spec, verified)}`}, and must win
      it again.
    </p>
  );
}

function auditFacts(spec: Spec, elite: Elite, isDefault: boolean): Fact[] {
  const {
    verified_s,
    verified_low: low,
    verified_high: high,
    fidelity,
    failed_runs,
    vs_default: gain,
  } = elite;
  const { target_status, capped_share } = elite;
  const { objective } = spec;
  const audits = unbroken(counted(elite.verified_samples, "audit"));
  const versus = objective.goal ? "Change from default" : "Gain over default";
  return [
    [
      "Verified",
      inUnit(spec, verified_s),
      low === null ? audits : `95%: ${rangeText(objective, { low, high })}, ${audits}`,
    ],
    ["Plays its style", fidelity === null ? NONE : percentText(fidelity), "of audits played this cell"],
    ...(target_status ? [["Target", target_status, "by its audits"] satisfies Fact] : []),
    ...(capped_share
      ? [["Capped", percentText(capped_share), "of audits were stopped alive"] satisfies Fact]
      : []),
    ...(failed_runs > 0 ? [["Failed runs", failed_runs, "ended in an error"] satisfies Fact] : []),
    gain && !isDefault
      ? [versus, gainSize(objective, gain.diff), `95%: ${gainRange(objective, gain)}`]
      : [versus, NONE, !isDefault && "too few audits"],
  ];
}

function Belief({ verdict }: { verdict: number }): JSX.Element {
  if (verdict > 0) return <Badge tone="good">Audits show that it beats the default genome</Badge>;
  if (verdict < 0) return <Badge tone="bad">Audits show that it is worse than the default genome</Badge>;
  return <Badge tone="warn">Audits have not yet shown that it beats the default genome</Badge>;
}

function Means({ title, means }: { title: string; means: Record<string, number> }): JSX.Element | null {
  const facts = Object.entries(means).map(([name, mean]): Fact => [name, figure(mean)]);
  return facts.length === 0 ? null : (
    <>
      <h3>{title}</h3>
      <Facts facts={facts} />
    </>
  );
}
