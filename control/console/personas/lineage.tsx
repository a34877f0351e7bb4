import type { JSX } from "preact";
import { geneChanges } from "../../model/genes/gene-space.ts";
import type { GenomeAnswer } from "../../protocol/personas.ts";
import type { Spec } from "../../protocol/spec.ts";
import { shortHash, unbroken } from "../parts/format.ts";
import { Table } from "../parts/table.tsx";

export function Lineage({ spec, genome }: { spec: Spec; genome: GenomeAnswer }): JSX.Element {
  const line = [genome, ...genome.ancestors].map((member, index) => ({
    ...member,
    parent: genome.ancestors[index],
  }));
  const largestChange = ({ parent, parent_id, genome }: (typeof line)[number]): string => {
    if (!parent) return parent_id ? `child of ${shortHash(parent_id)}` : "no parent on record";
    const [change] = geneChanges(spec, parent.genome, genome);
    return change
      ? `${change.gene.name} ${unbroken(`${change.gene.print(change.from)} → ${change.gene.print(change.to)}`)}`
      : "none";
  };
  return (
    <div class="short">
      <h3>Lineage</h3>
      <Table
        label="Lineage"
        rows={line}
        columns={[
          ["Generation", ({ generation }) => `#${generation}`],
          ["Genome", ({ genome_hash }) => <code title={genome_hash}>{shortHash(genome_hash)}</code>],
          ["Largest change", largestChange, "wide"],
        ]}
      />
    </div>
  );
}
