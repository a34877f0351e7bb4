import { createClient } from "persona-control";
import { expect, test } from "vitest";
import { useWorker } from "../served.ts";
import { deskFor, SMALL_SPEC } from "./personactl.ts";

const newArchive = useWorker();

const opponents = [
  { name: "Rush", genome: { v: 1, genes: { g: 0.9 } }, share: 3 },
  { name: "Turtle", genome: { v: 1, genes: { g: 0.1 } }, share: 1 },
];
const FAIR = "g - other + 0.1 * seat + 2";

async function twoSides() {
  const archive = await newArchive({ ...SMALL_SPEC, versus: { opponents } });
  const desk = deskFor(archive);
  let games = 0;
  /** `formula` gives null for an error. */
  const game = (formula) => {
    const code = `import { createInterface } from "node:readline";
    for await (const line of createInterface({ input: process.stdin })) {
      const { job_id, genome: { genes: { g } }, opponent: { genome: { genes: { g: other } } }, seat, seed, knobs } = JSON.parse(line);
      const value = ${formula};
      console.log(JSON.stringify(value === null ? { job_id, error: "crashed" } : { job_id, value }));
    }`;
    return ["--evaluator", `node ${desk.write(`game${games++}.mjs`, code)}`, "--jobs", 1];
  };
  return { archive, desk, game };
}

test("a dry run names the field that a game ignores, and accuses neither a rare effect nor a noisy game", async () => {
  const { desk, game } = await twoSides();
  const ignored = async (formula) => {
    const { code, output } = await desk.run("evolve", "--dry-run", ...game(formula));
    return [code, ...[...output.matchAll(/seems to ignore (\w+)/g)].map(([, field]) => field)];
  };
  expect(await ignored("g + seat")).toEqual([0, "opponent"]);
  expect(await ignored("g + other")).toEqual([0, "seat"]);
  expect(await ignored("Number(seed % 100 < 45 + 10 * seat + 20 * (g - other))")).toEqual([0]);
  expect(await ignored("Math.random()")).toEqual([0]);
});

test("a crash names both genomes and is played again as it was, from the archive or from a report", async () => {
  const { archive, desk, game } = await twoSides();
  const crashing = game(`g > 0.5 && other < 0.5 && seat === 1 ? null : ${FAIR}`);
  expect(await desk.run("evolve", "--runs", 5, "--picker", "classic", ...crashing)).toEqual({
    code: 5,
    output: expect.stringContaining("two sides"),
  });
  expect(await desk.json("evolve", "--runs", 150, ...crashing)).toMatchObject({ exit: 0 });
  const [{ example }] = (await archive.get("/personas/findings")).findings;
  expect(example).toMatchObject({ seat: 1, opponent: { genome: { genes: { g: 0.1 } } } });
  expect((await desk.run("findings")).output).toMatch(/in seat 1 against genome [0-9a-f]{16}/);
  expect(await desk.json("rerun", example.job_id, ...crashing)).toMatchObject({ exit: 6 });

  const other = { ...example, seat: 0, knobs: { lives: 7 } };
  const report = desk.write("report.json", { epoch: 1, failures: [{ example }, { example: other }] });
  expect(await desk.json("rerun", "--from", report, ...crashing)).toMatchObject({ exit: 6 });
  expect(await desk.json("rerun", "--from", report, 2, ...game("knobs.lives + other + seat"))).toMatchObject({
    outcome: { survival_s: 7.1 },
  });
  expect(await desk.json("rerun", "--from", report, 3, ...crashing)).toMatchObject({
    exit: 2,
    error: expect.stringContaining("2 items"),
  });

  await desk.json("backup", "saved");
  expect(await desk.json("restore", "saved", `${archive.name}-copy`)).toMatchObject({ exit: 0 });
  expect(await desk.json("compare", archive.name, `${archive.name}-copy`)).toMatchObject({ identical: true });
});

test("the mix outlasts an unchanged spec file, shows in status, and ships before the epoch has elites", async () => {
  const { archive, desk } = await twoSides();
  const { spec } = await archive.get("/personas/spec");
  for (const file of [SMALL_SPEC, spec])
    expect(await desk.json("spec", "apply", desk.write("spec.json", { ...file, versus: {} }))).toMatchObject({
      changed: false,
    });
  expect((await desk.run("status")).output).toContain("against Rush (75%) and Turtle (25%)");
  expect(await desk.json("export", "--bundle", "--out", "bots.json")).toMatchObject({ exit: 0 });
  const client = createClient({ enabled: false, bundle: JSON.parse(desk.read("bots.json")) });
  const drawn = await Promise.all(Array.from({ length: 2000 }, () => client.drawBot("s")));
  expect(drawn.filter(({ genome }) => genome.genes.g === 0.9).length / 2000).toBeCloseTo(0.75, 1);
});

test("a night offline learns against the live epoch's opponents, and its winners can be uploaded", async () => {
  const { archive, desk, game } = await twoSides();
  expect(await desk.json("offline", "--runs", 40, "--max-ticks", 9, ...game(FAIR))).toMatchObject({
    exit: 0,
  });
  expect(await desk.json("upload", "--apply")).toMatchObject({ exit: 0 });
  expect((await archive.get("/personas")).elites.length).toBeGreaterThan(0);
});
