// @module-tag long
import { expect, test } from "vitest";
import { closingSize } from "../../cli/learner/closing-jobs.ts";
import { useWorker } from "../served.ts";
import { deskFor, fakeGame, formulaGame, SMALL_SPEC } from "./personactl.ts";

const newArchive = useWorker();
const SEEDED_SPEC = { ...SMALL_SPEC, rules: { search_seed: 1 } };

/** Two elites that beat the default genome by far in the fake game. */
async function withElites() {
  const archive = await newArchive(SEEDED_SPEC);
  await archive.crown("a:s", { g: 1 }, 24);
  await archive.crown("b:s", { g: 0.9 }, 22);
  return archive;
}

test.for([
  [2000, 15, true, 200],
  [1e6, 15, true, 1500],
  [2000, 15, false, 30],
  [200, 15, true, 30],
  [1000, 260, true, 200],
  [12, 3, true, 0],
])(
  "of %i runs, with %i genomes to verify and noise: %s, %i are the closing phase",
  ([runs, count, isNoisy, size]) => {
    expect(closingSize(runs, { count, isNoisy })).toBe(size);
  },
);

test("evolve ends --runs with a race and then audits, after every other result is in, and says what they show", async () => {
  const archive = await withElites();
  const summary = await deskFor(archive).json(
    "evolve",
    ...fakeGame("lines").flags,
    "--jobs",
    3,
    "--runs",
    400,
  );
  expect(summary).toMatchObject({
    exit: 0,
    posted: 400,
    cells_verified: 2,
    cells_beating_default: 2,
    plateau: false,
  });

  const { events } = await archive.get("/personas/events?limit=1000");
  const closing = events.slice(events.findIndex(({ data }) => data.only === "audit"));
  const decided = closing.filter(({ kind }) => kind === "result" || kind === "promotion");
  expect(new Set(decided.map(({ data }) => data.job))).toEqual(new Set(["audit"]));
  // The race may take 20 runs, and audits get the rest of those.
  const race = events.slice(
    events.findIndex(({ data }) => data.only === "race"),
    -closing.length,
  );
  const raced = race.flatMap(({ kind, data }) => (kind === "claim" ? data.job_ids : []));
  expect(raced.length + decided.length).toBe(60);
});

test("evolve closes inside --hours", async () => {
  const archive = await withElites();
  const game = fakeGame("lines", { sleepMs: 20 });
  const { code, output } = await deskFor(archive).run("evolve", ...game.flags, "--jobs", 2, "--hours", 0.002);
  expect([code, output]).toEqual([
    0,
    expect.stringMatching(/Closing with \d+ audits.*2 of 2 filled cells verified/s),
  ]);
  expect((await archive.get("/personas")).recent[0].job).toBe("audit");
});

test("verify plays only audits, and status then shows the curve and the emitters", async () => {
  const archive = await withElites();
  await archive.post("/personas/jobs/claim", { worker: "other" });
  const desk = deskFor(archive);
  expect(await desk.run("verify", ...fakeGame("lines").flags, "--runs", 30)).toEqual({
    code: 0,
    output: expect.stringContaining("2 of 2 filled cells verified, and 2 shown to beat the default."),
  });
  expect((await archive.events("result")).slice(8).map(({ job }) => job)).toEqual(Array(30).fill("audit"));
  expect((await desk.run("status")).output).toMatch(
    /│ 38 +│ 2 +│ 2\d\.\d +│ 2\d\.\d to 2\d\.\d +│.*─●─.*these emitters: .*\d+%/s,
  );
  expect((await desk.json("status")).progress).toEqual(await archive.get("/personas/progress"));
});

test("verify with no elite ends at once, and says why", async () => {
  const desk = deskFor(await newArchive(SEEDED_SPEC));
  expect(await desk.run("verify", ...fakeGame("lines").flags, "--runs", 30)).toEqual({
    code: 0,
    output: expect.stringContaining("There is no elite to verify yet."),
  });
});

test("--until-plateau stops a flat game, and verifies it with a few audits", async () => {
  const desk = deskFor(await newArchive(SEEDED_SPEC));
  const summary = await desk.json("evolve", ...formulaGame(desk, "7"), "--until-plateau", "--runs", 20_000);
  expect(summary).toMatchObject({ exit: 0, plateau: true, cells_verified: 2, cells_beating_default: 0 });
  expect(summary.runs).toBeLessThan(5000);
});

test("--until-plateau goes on while each new elite is better than the last", async () => {
  const genes = { g: { min: 0, max: 1, default: 0.5, step: 1e-6 } };
  const desk = deskFor(await newArchive({ ...SMALL_SPEC, genes, rules: { min_samples: 2, search_seed: 1 } }));
  // A genome scores by when it was first played, so there is always a better one.
  const game = formulaGame(desk, "(seen[g] ??= Object.keys(seen).length)");
  expect(await desk.json("evolve", ...game, "--until-plateau", "--runs", 2000)).toMatchObject({
    exit: 0,
    plateau: false,
    runs: 2000,
  });
});
