import { expect, test } from "vitest";
import { cellsOf } from "../../model/cell.ts";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { axesOf, toPoint } from "../../model/genes/gene-space.ts";
import { buildGenome, canonicalGenome, defaultGenome, identify } from "../../model/genes/genome.ts";
import { seededRandom } from "../../model/math/random.ts";
import { addScaled } from "../../model/math/vector.ts";
import { applySpecChanges } from "../../model/spec.ts";
import { classicPick } from "../../search/classic/classic-picker.ts";
import { crossover, mutate } from "../../search/classic/mutation.ts";

const spec = DEFAULT_SPEC;
const EMPTY = { elites: [], candidates: [], pinned: null };

function entry(cell, samples = 10) {
  const genome = canonicalGenome(spec, { v: 1, genes: { kite: 1 + cellsOf(spec).indexOf(cell) / 20 } });
  return { cell, samples, genome, genome_hash: identify(genome).hash, parent_id: "p", generation: 3 };
}

function picks(view, options, count = 3000, inSpec = spec) {
  const random = seededRandom("picks");
  return Array.from({ length: count }, () => classicPick(inSpec, { ...EMPTY, ...view }, random, options));
}

const share = (list, matches) => list.filter(matches).length / list.length;

test("one seed gives one sequence of picks", () => {
  expect(picks({}, {}, 20)).toEqual(picks({}, {}, 20));
  expect(new Set(picks({}, {}, 20).map((pick) => pick.genome_hash)).size).toBe(20);
});

test.for([
  [{}, [0.6, 0.3, 0.1]],
  [{ mutateShare: 0.2, candidateShare: 0.5 }, [0.2, 0.5, 0.3]],
  [{ mutateShare: 0.9, candidateShare: 0.9 }, [0.9, 0.1, 0]],
  [{ mutateShare: 7 }, [1, 0, 0]],
])("shares %j are kept, with mutate clamped first", ([options, shares]) => {
  const all = picks(
    { elites: [entry("tank:weak")], candidates: [entry("damage:weak"), entry("tank:strong")] },
    options,
  );
  const measured = ["mutate", "candidate", "elite"].map((job) => share(all, (pick) => pick.job === job));
  expect(measured).toEqual(shares.map((expected) => expect.closeTo(expected, 1.2)));
  expect(all.filter((pick) => pick.job === "candidate" && pick.cell !== "damage:weak")).toEqual([]);
});

test("a pin comes first, on devices only", () => {
  const view = { pinned: entry("tank:weak") };
  expect(share(picks(view, { pins: true }, 50), (pick) => pick.job === "pinned")).toBe(1);
  expect(share(picks(view, {}, 50), (pick) => pick.job === "mutate")).toBe(1);
});

test("mutation aims at an empty cell, else at the least sampled", () => {
  const cells = cellsOf(spec);
  const targets = (elites) => new Set(picks({ elites }, { mutateShare: 1 }, 100).map((pick) => pick.cell));
  expect(targets(cells.slice(2).map((cell) => entry(cell)))).toEqual(new Set(cells.slice(0, 2)));
  expect(targets(cells.map((cell, n) => entry(cell, n === 7 ? 4 : 5)))).toEqual(new Set([cells[7]]));
});

test.for([
  [["tank:weak", "damage:strong", "damage:weak"], "tank:weak"],
  [["damage:strong", "damage:weak"], "damage:strong"],
  [["damage:weak"], "damage:weak"],
])("among %j, a child for tank:strong comes from %s", ([cells, parent]) => {
  const children = picks({ elites: cells.map((cell) => entry(cell)) }, { mutateShare: 1 }, 300);
  const lineages = children
    .filter((pick) => pick.cell === "tank:strong")
    .map((pick) => `${pick.parent_id} ${pick.generation}`);
  expect(new Set(lineages)).toEqual(new Set([`${entry(parent).genome_hash} 4`]));
});

test("a child equal to its parent is redrawn", () => {
  // The only gene starts at its bound, so half of all steps change nothing.
  const edge = applySpecChanges(spec, { genes: { a: { min: 0, max: 1, default: 0 } } });
  expect(share(picks({}, {}, 1000, edge), (pick) => pick.genome.genes.a === 0)).toBeLessThan(0.01);
});

test("mutation steps two or three genes by 0.15 of their range, and raises the target role's gene", () => {
  const random = seededRandom("mutation");
  const parent = buildGenome(spec, (gene) => gene.decode([0.5]));
  const steps = Array.from({ length: 2000 }, () => {
    const child = mutate(spec, parent, "tank", random);
    return addScaled(toPoint(spec, child), toPoint(spec, parent), -1)
      .map((step, index) => step - (axesOf(spec)[index].name === "w_tank" ? 0.15 : 0))
      .filter((step) => Math.abs(step) > 1e-9);
  });
  expect([2, 3].map((count) => share(steps, (moved) => moved.length === count))).toEqual(
    Array(2).fill(expect.closeTo(0.5, 1)),
  );
  expect(Math.hypot(...steps.flat()) / Math.sqrt(steps.flat().length)).toBeCloseTo(0.15, 2);
});

test("breeding sees a genome clamped to the spec", () => {
  const stray = { ...defaultGenome(spec), genes: { kite: 50, ghost: 1 } };
  const child = mutate(spec, stray, "none", seededRandom(1), { step: 0, roleStep: 0 });
  expect(child).toEqual(canonicalGenome(spec, { v: 1, genes: { kite: 2 } }));
});

test("crossover takes each gene from one parent or the other", () => {
  const [low, high] = [0, 1].map((end) => buildGenome(spec, (gene) => gene.decode([end])));
  const child = crossover(spec, low, high, seededRandom(1));
  const sources = toPoint(spec, child);
  expect(new Set(sources)).toEqual(new Set([0, 1]));
});
