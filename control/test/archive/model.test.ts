import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { canonicalGenome, identify } from "../../model/genes/genome.ts";
import { genome, newArchive } from "../harness.ts";
import { Model } from "./model.ts";

// Few genomes, cells, seeds and scores, so that duplicates, ties and changes of hands are common.
const GENOMES = [0, 1, 2, 3];
const HASHES = GENOMES.map((n) => identify(canonicalGenome(DEFAULT_SPEC, genome(n))).hash);
const anyGenome = fc.constantFrom(...GENOMES);
const anyCell = fc.constantFrom("tank:strong", "damage:strong");

const anyRun = fc.record({
  genome: anyGenome,
  cell: anyCell,
  target_cell: fc.option(anyCell, { nil: undefined }),
  seed: fc.nat(9),
  finder: fc.constantFrom("soak", "ios"),
  survival_s: fc.constantFrom(-40.7, 0.1, 0.1, 100.3, 100.3, 100.3),
  gold: fc.nat(1),
  job: fc.constantFrom("mutate", "mutate", "candidate", "elite", "pinned", "audit"),
  job_id: fc.oneof({ arbitrary: fc.constant(undefined), weight: 9 }, fc.constantFrom("a", "b", "c")),
  late: fc.constantFrom(...Array(19).fill(false), true),
});

const anyStep = fc.oneof(
  { weight: 12, arbitrary: fc.record({ single: anyRun }) },
  { weight: 5, arbitrary: fc.record({ batch: fc.array(anyRun, { maxLength: 12, size: "max" }) }) },
  { weight: 2, arbitrary: fc.record({ pin: fc.record({ genome: anyGenome, cell: anyCell }) }) },
  { weight: 1, arbitrary: fc.constant({ unpin: true }) },
  { weight: 1, arbitrary: fc.constant({ epoch: true }) },
);

const anyRules = fc.record({
  min_samples: fc.integer({ min: 2, max: 4 }),
  candidate_max_samples: fc.integer({ min: 1, max: 6 }),
  n1_cv_prior: fc.constantFrom(0, 0.6),
});

/** The model's value as a pattern for the Worker's: numbers within rounding, and genomes by hash. */
function like(value) {
  if (typeof value === "number") return expect.closeTo(value, 8);
  if (Array.isArray(value)) return value.map(like);
  if (typeof value !== "object" || value === null) return value;
  const renamed = { genome: "genome_hash", elite: "elite_hash" };
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) =>
      renamed[key] ? [renamed[key], HASHES[item] ?? null] : [key, like(item)],
    ),
  );
}

function inOneOrder(list) {
  const key = (item) => `${item.cell} ${item.genome_hash ?? HASHES[item.genome]}`;
  return [...list].sort((a, b) => key(a).localeCompare(key(b)));
}

async function apply(step, archive, model, seen) {
  if (step.pin) {
    model.pin = step.pin;
    await archive.post("/personas/pin", { cell: step.pin.cell, genome: genome(step.pin.genome) });
  } else if (step.unpin) {
    model.pin = null;
    await archive.request("DELETE", "/personas/pin");
  } else if (step.epoch) {
    model.newEpoch();
    await archive.newEpoch();
  } else {
    const runs = (step.batch ?? [step.single]).map((run) => ({
      ...run,
      epoch: model.epoch - Number(run.late),
    }));
    const results = runs.map((run) => ({ ...run, genome: genome(run.genome) }));
    const answers = step.batch
      ? (await archive.post("/personas/results", { results })).results
      : [(await archive.request("POST", "/personas/result", results[0])).body];
    expect(answers).toMatchObject(runs.map((run) => like(model.post(run))));
    for (const answer of answers) {
      seen.duplicates += Number(answer.duplicate === true);
      seen.promotions += Number(answer.promoted === true);
      const rivals =
        answer.ok && answer.samples >= answer.min_samples && answer.elite_hash !== answer.genome_hash;
      seen.ties += Number(rivals && Math.abs(answer.score_s - answer.elite_score_s) < 1e-9);
    }
  }
}

function compare(actual, { elites, candidates, seeds, ...rest }) {
  expect(actual).toMatchObject(like(rest));
  expect(inOneOrder(actual.elites)).toMatchObject(like(inOneOrder(elites)));
  expect(inOneOrder(actual.candidates)).toMatchObject(like(inOneOrder([...candidates, ...seeds])));
  const bounds = (list) => list.map((candidate) => candidate.ucb_s);
  expect(bounds(actual.candidates)).toEqual(like(bounds([...candidates, ...seeds]).sort((a, b) => b - a)));

  const bestByCell = ["tank:strong", "damage:strong"].flatMap((cell) => {
    const rivals = [candidates, seeds]
      .map((list) => list.filter((item) => item.cell === cell))
      .find((list) => list.length);
    return rivals ? [{ cell, ucb_s: Math.max(...bounds(rivals)) }] : [];
  });
  expect(actual.cell_candidates).toMatchObject(like(bestByCell));
}

test("the Worker agrees with an independent model at every step", async () => {
  const seen = { duplicates: 0, promotions: 0, ties: 0, seeds: 0 };
  const steps = fc.array(anyStep, { minLength: 10, maxLength: 60, size: "max" });
  await fc.assert(
    fc.asyncProperty(anyRules, steps, async (rules, script) => {
      const archive = await newArchive({ rules, objective: { min: -100, max: 1000 } });
      const model = new Model(rules);
      for (const step of script) {
        await apply(step, archive, model, seen);
        compare(await archive.personas(), model.view());
        seen.seeds += model.view().seeds.length;
      }
    }),
    { seed: 20, numRuns: 30, endOnFailure: true },
  );
  // A script that never met these cases would prove little.
  for (const [what, count] of Object.entries(seen)) expect(count, what).toBeGreaterThan(10);
});
