import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { geneChanges } from "../../model/genes/gene-space.ts";
import { defaultGenome } from "../../model/genes/genome.ts";
import { counted } from "../../model/wording.ts";
import type { Overview } from "../../protocol/live.ts";
import { type Elite, GenomeAnswer, PinAnswer } from "../../protocol/personas.ts";
import type { Spec } from "../../protocol/spec.ts";
import { Awaited } from "../parts/awaited.tsx";
import { Button } from "../parts/form.tsx";
import { figure, inUnit, NONE, signed } from "../parts/format.ts";
import { Badge, Card, type Fact, Facts } from "../parts/layout.tsx";
import { linkTo } from "../state/address.ts";
import { isArena } from "../state/live.ts";
import { useReading } from "../state/reading.ts";
import { api } from "../state/session.ts";
import { Genes } from "./genes.tsx";
import { Lineage } from "./lineage.tsx";
import { RunsTable } from "./runs.tsx";
import type { Standing } from "./standing.ts";

const RUNS_SHOWN = 50;

export function Detail({ overview, standing }: { overview: Overview; standing: Standing }): JSX.Element {
  const { spec, epoch } = overview.terms;
  const { cell, elite, candidate } = standing;
  const shown = elite ?? candidate;
  const path = shown && `/personas/genomes/${shown.genome_hash}?limit=${RUNS_SHOWN}`;
  const reading = useReading(path, GenomeAnswer, `${shown?.samples} ${elite?.verified_samples}`);
  const isDefault = useMemo(
    () => !!shown && geneChanges(spec, defaultGenome(spec), shown.genome).length === 0,
    [shown?.genome_hash, epoch],
  );
  if (!shown) {
    return (
      <Card class="detail" title={cell}>
        <p class="muted">
          No run has played this cell in epoch {epoch}. Leased jobs aim at empty cells first.
        </p>
      </Card>
    );
  }

  const { genome_hash, genome } = shown;
  const title = elite?.name ?? `${candidate?.seed ? "Seed" : "Candidate"} for ${cell}`;
  const pin = async (): Promise<string> => {
    await api().post("/personas/pin", { cell, genome_hash }, PinAnswer);
    return `Pinned ${title}. The next device plays it.`;
  };
  const facts: Fact[] = [
    [
      "Mean",
      inUnit(spec, shown.mean_s),
      candidate?.seed && !elite ? "before this epoch" : "flattered by selection",
    ],
    ["Score", inUnit(spec, shown.score_s), "mean less one error"],
    [
      "Samples",
      shown.samples,
      elite
        ? elite.capped_samples > 0 && `${elite.capped_samples} capped`
        : `a cell takes ${spec.rules.min_samples}`,
    ],
  ];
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
          <Button label="Pin" action={pin} />
        </>
      }
    >
      <Facts
        facts={
          elite
            ? [...auditFacts(spec, elite, isDefault), ["Finder", elite.finder, elite.build], ...facts]
            : facts
        }
      />
      {isDefault ? <Badge>This is the default genome</Badge> : elite && <Belief elite={elite} />}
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

function auditFacts(
  spec: Spec,
  { verified_s, verified_se, verified_samples, vs_default: gain }: Elite,
  isDefault: boolean,
): Fact[] {
  const audits = counted(verified_samples, "audit");
  return [
    [
      "Verified",
      inUnit(spec, verified_s),
      verified_se === null ? audits : `± ${figure(verified_se)}, ${audits}`,
    ],
    gain && !isDefault
      ? [
          "Gain over default",
          `${signed(gain.diff)} ${spec.objective.unit}`,
          `95%: ${signed(gain.low)} to ${signed(gain.high)}`,
        ]
      : ["Gain over default", NONE, !isDefault && "too few audits"],
  ];
}

function Belief({ elite: { vs_default: gain } }: { elite: Elite }): JSX.Element {
  if (gain && gain.low > 0) return <Badge tone="good">Audits show that it beats the default genome</Badge>;
  if (gain && gain.high < 0)
    return <Badge tone="bad">Audits show that it is worse than the default genome</Badge>;
  return <Badge tone="warn">Audits have not yet shown that it beats the default genome</Badge>;
}
