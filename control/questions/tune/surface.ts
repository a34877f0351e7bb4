/**
 * What the knobs do to the figures of one goal, by Bayesian regression. Each number has a slope, and ramps that let it bend or jump.
 * Each two knobs have a product. How large each such group of terms is likely to be is learned from the runs (MacKay, 1992), so a
 * smooth game is fitted by its slopes alone, and a knob that does nothing gets next to nothing.
 */
import { ridgeInverse } from "../../model/math/ridge.ts";
import { clampTo, dot, sum } from "../../model/math/vector.ts";
import type { Dial, Setting } from "./dials.ts";

export interface Term {
  /** Terms of one group are taken to be of one size. */
  group: string;
  /** The size that is expected before any run, against a run's noise. */
  size: number;
  of(setting: Setting): number;
}

export interface Samples {
  settings: Setting[];
  /** How much each block counts. */
  weights: number[];
  /** For each figure, its value in each block. */
  values: (number | undefined)[][];
  isWin: boolean;
}

/** A generalised linear model's link (Nelder and Wedderburn, 1972). */
type Link = Record<"to" | "from" | "slope", (figure: number) => number>;

const [LOGITS, LOGS] = [
  { min: -6, max: 6 },
  { min: -40, max: 40 },
];
const LINKS = {
  win: {
    to: (mean) => clampTo(LOGITS, Math.log(mean / (1 - mean))),
    from: (logit) => 1 / (1 + Math.exp(-clampTo(LOGITS, logit))),
    slope: (mean) => mean * (1 - mean),
  },
  // Knobs tend to scale a score, and its noise with it.
  positive: { to: Math.log, from: (log) => Math.exp(clampTo(LOGS, log)), slope: Number },
  signed: { to: Number, from: Number, slope: () => 1 },
} satisfies Record<string, Link>;

const SIZE = { slope: 1, ramp: 0.2, product: 0.5 };
/** A group's expected size counts as much as so many terms that the runs have pinned down. */
const PRIOR_TERMS = 0.3;
const PASSES = 4;
const RAMPS = { brief: 3, full: 10 };
/** Only the first so many knobs have products. */
const MOST_PARTNERS = 10;

/** The terms of the dials at these places. Each is 0 at the centre, so that a product says nothing there of either dial alone. Brief ones only serve to find which dials matter. */
export function termsOf(
  dials: Dial[],
  places: number[],
  settings: Setting[],
  centre: Setting,
  isBrief: boolean,
): Term[] {
  const parts = places.map((place): Record<"plain" | "ramps", Term[]> => {
    const { knob, notches = [] } = dials[place] ?? {};
    const plain = (of: Term["of"]): Term => ({ group: `${place}`, size: SIZE.slope, of });
    const others = notches.filter((notch) => notch !== centre[place]);
    if (knob?.options)
      return {
        plain: others.map((notch) => plain((setting) => Number(setting[place] === notch) / 2)),
        ramps: [],
      };
    const offset = (setting: Setting): number => (setting[place]?.at ?? 0) - (centre[place]?.at ?? 0);
    const moves = Float64Array.from(settings.flatMap((setting) => offset(setting) || [])).sort();
    const count = RAMPS[isBrief ? "brief" : "full"];
    const spaced = Array.from(
      { length: count + 1 },
      (_, n) => moves[Math.round(((moves.length - 1) * n) / count)] ?? 0,
    );
    // A short int may jump between any two of its values.
    const knots = [...new Set([0, ...(new Set(moves).size <= 2 * count ? moves : spaced)])].sort(
      (a, b) => a - b,
    );
    // As in a random walk, a ramp's height goes with the root of its length.
    const ramps = knots.slice(1).map((max, index): Term => {
      const span = { min: knots[index] ?? 0, max };
      const [start, root] = [clampTo(span, 0), Math.sqrt(max - span.min)];
      return {
        group: `${place} ramps`,
        size: SIZE.ramp,
        of: (setting) => (clampTo(span, offset(setting)) - start) / root,
      };
    });
    return { plain: [plain(offset)], ramps };
  });
  const partners = parts.slice(0, isBrief ? 0 : MOST_PARTNERS).map(({ plain }) => plain.slice(0, 3));
  const products = partners.flatMap((own, index) =>
    partners
      .slice(0, index)
      .flat()
      .flatMap((a) =>
        own.map(
          (b): Term => ({
            group: `${a.group} ${b.group}`,
            size: SIZE.product,
            of: (setting) => a.of(setting) * b.of(setting),
          }),
        ),
      ),
  );
  return [
    { group: "level", size: 1e6, of: () => 1 },
    ...parts.flatMap(({ plain, ramps }) => [...plain, ...ramps]),
    ...products,
  ];
}

export type Surface = ReturnType<typeof fitSurface>;

export function fitSurface(terms: Term[], { settings, weights, values, isWin }: Samples) {
  const given = values.map((own) => own.flatMap((value) => value ?? []));
  const means = given.map((own) => sum(own) / (own.length || 1));
  const isPositive = means.every((mean) => mean > 0) && given.flat().every((value) => value >= 0);
  const link: Link = LINKS[isWin ? "win" : isPositive ? "positive" : "signed"];
  const rowAt = (setting: Setting): number[] => terms.map(({ of }) => of(setting));
  const rows = settings.map(rowAt);
  const columns = terms.map((_, term) => rows.map((row) => row[term] ?? 0));
  const weighed = columns.map((column) => column.map((value, row) => value * (weights[row] ?? 0)));
  const products = weighed.map((column, term) =>
    columns.slice(0, term + 1).map((other) => dot(column, other)),
  );

  const levels = means.map(link.to);
  const variances = new Map(terms.map(({ group, size }) => [group, size ** 2]));
  let [fits, inverse, noise]: [number[][], number[][], number] = [levels.map(() => []), [], 0];
  for (let pass = 0; pass < PASSES; pass++) {
    const penalties = terms.map(({ group }) => 1 / (variances.get(group) ?? 1));
    inverse = ridgeInverse(products, (term) => penalties[term] ?? 0).to2DArray();
    // One step of reweighted least squares. Wins all take their mean weight, so that the figures can share one inverse.
    let squares = 0;
    fits = fits.map((fit, figure) => {
      const sums = rows.map((row) => dot(fit, row));
      const fitted = sums.map((total) => link.from(total + (levels[figure] ?? 0)));
      const usual = Math.max(0.02, sum(fitted.map(link.slope)) / rows.length);
      const working = fitted.map(
        (mean, row) =>
          (sums[row] ?? 0) + ((values[figure]?.[row] ?? mean) - mean) / (isWin ? usual : link.slope(mean)),
      );
      const moments = weighed.map((column) => dot(column, working));
      const next = inverse.map((row) => dot(row, moments));
      squares += sum(rows.map((row, at) => (weights[at] ?? 0) * ((working[at] ?? 0) - dot(next, row)) ** 2));
      return next;
    });
    const pinned = penalties.map((penalty, term) => 1 - penalty * (inverse[term]?.[term] ?? 0));
    noise = squares / Math.max(1, given.flat().length - fits.length * sum(pinned)) || 1e-30;
    for (const [group, size] of new Map(terms.slice(1).map(({ group, size }) => [group, size]))) {
      const own = [...terms.keys()].filter((term) => terms[term]?.group === group);
      const shown = sum(own.flatMap((term) => fits.map((fit) => (fit[term] ?? 0) ** 2))) / noise;
      const count = fits.length * sum(own.map((term) => pinned[term] ?? 0));
      variances.set(group, Math.min(1e8, (shown + PRIOR_TERMS * size ** 2) / (count + PRIOR_TERMS)));
    }
  }

  return {
    /** Each figure's mean. */
    at(setting: Setting): number[] {
      const row = rowAt(setting);
      return fits.map((fit, figure) => link.from(dot(fit, row) + (levels[figure] ?? 0)));
    },
    /** The most standard errors by which any figure differs between two settings. */
    evidence(from: Setting, to: Setting): number {
      const row = terms.map(({ of }) => of(to) - of(from));
      const variance = noise * sum(row.map((value, term) => value && value * dot(inverse[term] ?? [], row)));
      return Math.max(...fits.map((fit) => Math.abs(dot(fit, row)))) / Math.sqrt(variance) || 0;
    },
    /** How much a figure moves with the terms' sum, at this mean. It is small near an end of the figure's range. */
    slopeAt: link.slope,
  };
}
