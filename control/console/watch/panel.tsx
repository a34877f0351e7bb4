import type { JSX } from "preact";
import { cellOf, cellTitle, splitCell } from "../../model/cell.ts";
import { geneChanges } from "../../model/genes/gene-space.ts";
import { defaultGenome } from "../../model/genes/genome.ts";
import { verifiedMean } from "../../model/verification.ts";
import type { Overview } from "../../protocol/live.ts";
import { GenomeAnswer } from "../../protocol/personas.ts";
import { inUnit, NONE } from "../parts/format.ts";
import { useReading } from "../state/reading.ts";
import type { Show } from "./show.ts";

const CHANGES_SHOWN = 3;

interface Props {
  overview: Overview;
  show: Show;
}

export function Panel({ overview, show }: Props): JSX.Element {
  const { cell, generation, label, verdict, playing, genome } = show;
  const { spec } = overview.terms;
  const isDefault = geneChanges(spec, defaultGenome(spec), genome).length === 0;
  return (
    <section class="panel" aria-label="This run">
      <h2>{isDefault ? "The default bot" : `${cellTitle(cell)} #${generation}`}</h2>
      <p class="aside">
        {cell} · {label}
      </p>
      <Changes overview={overview} show={show} />
      <Progress overview={overview} show={show} />
      <p class="verdict" role="status">
        {verdict.value ?? (playing.isTakenOver.value && "You are running.")}
      </p>
    </section>
  );
}

function Changes({ overview: { terms }, show: { genome, parentId } }: Props): JSX.Element {
  const parent = useReading(
    parentId ? `/personas/genomes/${encodeURIComponent(parentId)}?limit=1` : undefined,
    GenomeAnswer,
  );
  const before = parentId ? parent.value?.genome : defaultGenome(terms.spec);
  if (!before)
    return <p class="aside">{parent.error ? "Its parent is not known." : "Finding its parent…"}</p>;
  const changes = geneChanges(terms.spec, before, genome).slice(0, CHANGES_SHOWN);
  const other = parentId ? "its parent" : "the default genome";
  return (
    <div>
      <p class="aside">{changes.length > 0 ? `Against ${other}` : `The same as ${other}`}</p>
      <Lines
        lines={changes.map(({ gene, from, to }) => [gene.name, `${gene.print(from)} → ${gene.print(to)}`])}
      />
    </div>
  );
}

/** Drawn again with every frame, which the rest of the panel is not. */
function Progress({ overview: { terms, personas }, show: { playing, cell } }: Props): JSX.Element {
  playing.frame.value;
  const { survival_s, role } = playing.run.outcome;
  const elite = personas.elites.find((held) => held.cell === cell);
  const verified = verifiedMean(elite)?.mean;
  const unknown = elite ? "too few audits" : "no elite yet";
  return (
    <div>
      <Lines
        lines={[
          ["Playing as", cellOf(role, splitCell(cell).skill)],
          ["Last pick", playing.run.game.taken.at(-1) ?? NONE],
          ["Survival", inUnit(terms.spec, survival_s)],
          ["The elite, verified", verified === undefined ? unknown : inUnit(terms.spec, verified)],
        ]}
      />
      {verified !== undefined && verified > 0 && (
        <progress
          aria-label="Survival against the elite's verified score"
          value={survival_s}
          max={verified}
        />
      )}
    </div>
  );
}

function Lines({ lines }: { lines: [name: string, value: string][] }): JSX.Element {
  return (
    <dl>
      {lines.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
