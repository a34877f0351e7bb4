import { expect, test } from "vitest";
import { useWorker } from "../served.ts";
import { studio } from "./studio.ts";

const newArchive = useWorker();
const KNOBS = {
  bow: { min: 0.25, max: 4, default: 1, scale: "log" },
  hats: { type: "bool", default: false },
};
const READS_BOW = "power.archer *= JSON.parse(line).knobs?.bow ?? 1";

async function tuning(code = READS_BOW) {
  const { desk, build } = await studio(newArchive);
  const flags = [
    "tune",
    "--evaluator",
    build(code),
    "--knobs",
    desk.write("knobs.json", KNOBS),
    "--out",
    "out",
  ];
  return { desk, flags, tune: (...more) => desk.json(...flags, ...more) };
}

test("it proposes a patch, writes three files, and prints a balance command that checks the patch", async () => {
  const { desk, tune } = await tuning();
  expect(await tune("--target", "archer=55", "--runs", 1200)).toMatchObject({
    ...{ ok: true, exit: 0, runs: 1200 },
    ...{ knobs: { bow: 0.5, hats: false }, changed: ["bow"] },
    goals: [{ goal: "archer", before: expect.closeTo(100, -1), after: expect.closeTo(55, 0), status: "met" }],
  });
  expect(desk.read("out.html")).toContain("Which numbers to change");
  const [command] = /balance .*/.exec(desk.read("out.md"));
  const words = command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
  expect(await desk.json(...words, "--runs", 200)).toMatchObject({
    cells: [{ verdict: "worse" }, { diff: 0 }],
  });
});

test("an unknown goal, metric or knob, and too few runs, are refused before any run", async () => {
  const { tune } = await tuning("process.exit(1)");
  for (const [flags, error] of [
    [["--target", "arhcer=5"], 'nearest name is "archer"'],
    [["--target", "metric.glod=5"], 'nearest name is "gold"'],
    [["--even", "--only", "bwo"], 'nearest name is "bow"'],
    [["--even", "--runs", 20], "needs at least"],
  ])
    expect(await tune(...flags)).toMatchObject({ exit: 2, error: expect.stringContaining(error) });
});

test("with a bundle, which names no metrics, the first runs tell a known one from a mistake", async () => {
  const { desk, tune } = await tuning();
  await desk.run("export", "--bundle", "--out", "bots.json");
  const flags = ["--archive-file", "bots.json", "--runs", 1000, "--target"];
  expect(await tune(...flags, "metric.arows=1")).toMatchObject({
    exit: 2,
    error: expect.stringContaining('"arrows"'),
  });
  expect(await tune(...flags, "metric.arrows=0.9..1.1")).toMatchObject({
    patch: { bow: 2 },
    goals: [{ status: "met" }],
  });
});

test("with --relearn, the verdict is of bots that have looked for a way around the patch", {
  tags: ["long"],
}, async () => {
  // A weaker bow sends an archer who can adapt to the sword, which no patch weakens below 0.6.
  const { tune } = await tuning(`${READS_BOW}; power.archer = Math.max(power.archer, 0.6 * genes.sword)`);
  const flags = ["--target", "archer=35..45", "--runs", 1500];
  const adapted = await tune(...flags, "--relearn", 600);
  expect(adapted).toMatchObject({ runs: 1500, relearned_runs: 600 });
  // How far they get varies from one search to the next. The verdict is of the bot that they got to.
  const { bow, sword } = adapted.adapted_bots[0].genome.genes;
  expect(sword).toBeGreaterThan(0.1);
  const power = Math.max(bow * adapted.knobs.bow, 0.6 * sword);
  expect(adapted.goals[0].after).toBeCloseTo(100 * (0.1 + power), -1);
});

test("rerun plays a crash that it found, with the same knobs", async () => {
  const { desk, flags, tune } = await tuning(
    `${READS_BOW}; if (power.archer > 3) throw new Error("overdrawn")`,
  );
  expect((await tune("--target", "archer=55", "--runs", 300)).crashes[0]).toMatchObject({
    name: "bow",
    value: 4,
  });
  expect(await desk.json("rerun", "--from", "out.json", ...flags.slice(1, 3))).toMatchObject({
    knobs: { bow: 4 },
    error: expect.stringContaining("overdrawn"),
  });
});
