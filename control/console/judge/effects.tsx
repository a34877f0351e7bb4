import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { axesOf } from "../../model/genes/gene-space.ts";
import { effectOf, signalsOf, toCoefficients } from "../../model/judge/judge.ts";
import type { Judge } from "../../protocol/calibration.ts";
import type { Spec } from "../../protocol/spec.ts";
import { Card } from "../parts/layout.tsx";

const SHOWN = 12;
const STEPS = Array.from({ length: 21 }, (_, step) => step / 20);
const BOX = { width: 100, height: 44 };

function curveOf(coefficients: number[], index: number): number[] {
  return STEPS.map((value) => effectOf(coefficients, index, value));
}

/** One small curve for each gene, all on one scale: what the judges expect as the gene goes from its least to its most. */
export function Effects({
  spec,
  champion,
  challenger,
}: {
  spec: Spec;
  champion: Judge;
  challenger?: Judge;
}): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const judges = [champion, challenger]
    .flatMap((judge) =>
      judge ? { status: judge.status, coefficients: toCoefficients(spec, judge.weights) } : [],
    )
    .filter(({ coefficients }) => coefficients.some((weight) => weight !== 0));
  const [lead] = judges;
  const title = "Which genes matter";
  if (!lead) {
    return (
      <Card title={title}>
        <p class="muted">No judge has found a gene that matters yet. It takes a few hundred runs.</p>
      </Card>
    );
  }

  const signals = signalsOf(lead.coefficients);
  const genes = axesOf(spec)
    .map((axis, index) => ({
      axis,
      signal: signals[index] ?? 0,
      curves: judges.map(({ coefficients }) => curveOf(coefficients, index)),
    }))
    .sort((a, b) => b.signal - a.signal);
  const reach = 1.1 * Math.max(...genes.flatMap(({ curves }) => curves.flat().map(Math.abs)));
  const pointsOf = (curve: number[]): string =>
    curve
      .map((effect, step) => `${(STEPS[step] ?? 0) * BOX.width},${((1 - effect / reach) * BOX.height) / 2}`)
      .join(" ");

  return (
    <Card
      title={title}
      about={`The ${spec.objective.label} that a judge expects across each gene's range, all on one scale. A flat line is a gene that makes no difference. A percentage is the gene's signal against the strongest.`}
    >
      <p class="legend muted">
        {judges.map(({ status }) => (
          <span key={status}>
            <i class={`stroke ${status}`} /> {status}
          </span>
        ))}
      </p>
      <div class="effects">
        {genes.slice(0, showsAll ? undefined : SHOWN).map(({ axis, signal, curves }) => {
          const [curve = []] = curves;
          const valueAt = (share = 0): string => axis.gene.print(axis.gene.decode([share]));
          return (
            <figure key={`${axis.group} ${axis.name}`}>
              <figcaption>
                <b>{axis.name}</b> <small>{Math.round(100 * signal)}%</small>
              </figcaption>
              <svg
                viewBox={`0 0 ${BOX.width} ${BOX.height}`}
                role="img"
                aria-label={`${axis.name} is best near ${valueAt(STEPS[curve.indexOf(Math.max(...curve))])}`}
              >
                <line x2={BOX.width} y1={BOX.height / 2} y2={BOX.height / 2} />
                {curves.map((each, index) => (
                  <polyline key={index} class={judges[index]?.status} points={pointsOf(each)} />
                ))}
              </svg>
              <small class="ends">
                <span>{valueAt(0)}</span>
                <span>{valueAt(1)}</span>
              </small>
            </figure>
          );
        })}
      </div>
      {genes.length > SHOWN && (
        <button type="button" class="plain" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show all ${genes.length} genes`}
        </button>
      )}
    </Card>
  );
}
