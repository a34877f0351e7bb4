import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Axis, axesOf, geneChanges, valueOn } from "../../model/genes/gene-space.ts";
import { defaultGenome } from "../../model/genes/genome.ts";
import type { Genome } from "../../protocol/genome.ts";
import type { Spec } from "../../protocol/spec.ts";
import { geneValue, NONE } from "../parts/format.ts";
import { Table } from "../parts/table.tsx";

const SHOWN = 8;

/** Those furthest from the default come first, since they are what makes this bot itself. */
export function Genes({
  spec,
  genome,
  parent,
}: {
  spec: Spec;
  genome: Genome;
  parent?: Genome;
}): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const changed = geneChanges(spec, defaultGenome(spec), genome).map(({ axis }) => axis);
  const axes = [...new Set([...changed, ...axesOf(spec)])];
  const mark = (axis: Axis, kind: string, value: number): JSX.Element => (
    <i class={`mark ${kind}`} style={{ left: `${(100 * (value - axis.min)) / (axis.max - axis.min)}%` }} />
  );
  return (
    <>
      <h3>Genes</h3>
      <p class="legend muted">
        <span>
          <i class="mark own" /> this genome
        </span>
        {parent && (
          <span>
            <i class="mark parent" /> parent
          </span>
        )}
        <span>
          <i class="mark default" /> default
        </span>
      </p>
      <Table
        label="Genes"
        rows={showsAll ? axes : axes.slice(0, SHOWN)}
        columns={[
          ["Gene", ({ name }) => name, "name"],
          [
            "Range",
            (axis) => (
              <span class="track">
                {mark(axis, "default", axis.default)}
                {parent && mark(axis, "parent", valueOn(axis, parent))}
                {mark(axis, "own", valueOn(axis, genome))}
              </span>
            ),
            "wide",
          ],
          ["Value", (axis) => <b>{geneValue(valueOn(axis, genome))}</b>, "number"],
          ["Parent", (axis) => (parent ? geneValue(valueOn(axis, parent)) : NONE), "number"],
          ["Default", (axis) => geneValue(axis.default), "number"],
        ]}
      />
      {axes.length > SHOWN && (
        <button type="button" class="plain" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show all ${axes.length} genes`}
        </button>
      )}
    </>
  );
}
