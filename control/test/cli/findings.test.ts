import { expect, test } from "vitest";
import { useWorker } from "../served.ts";
import { studio } from "./studio.ts";

const newArchive = useWorker();

test("a crash shows in evolve, status, doctor and findings, and happens again under rerun", async () => {
  const { archive, desk, build } = await studio(newArchive);
  const crashing = [
    "--evaluator",
    build(
      'if (genes.sword > 0.95) { console.log("drawing the sword"); throw new RangeError("too sharp \\x1b[2J") }',
    ),
  ];
  const sharp = { cell: "knight:s", genome: { v: 1, genes: { bow: 0.1, sword: 1 } } };
  await archive.post("/personas/seeds", { seeds: [sharp] });
  const learned = await desk.run("evolve", "--runs", 40, "--jobs", 1, "--build", "1.4", ...crashing);
  const told =
    /\d+ jobs? failed in build 1\.4.*: The evaluator exited with code 1 before it answered\. RangeError: too sharp/;
  for (const { code, output } of [
    learned,
    await desk.run("status"),
    await desk.run("doctor"),
    await desk.run("findings"),
  ]) {
    expect([code, output]).toEqual([0, expect.stringMatching(told)]);
    expect(output).not.toContain("\x1b");
  }

  const [{ example }] = (await desk.json("findings")).findings;
  const events = await archive.get("/personas/events?last=1");
  expect(await desk.run("rerun", example.job_id, ...crashing)).toEqual({
    code: 6,
    output: expect.stringMatching(/^drawing the sword$.*It failed/ms),
  });
  expect(await desk.json("rerun", example.job_id, "--evaluator", build())).toMatchObject({
    exit: 0,
    seed: example.seed,
    outcome: { role: expect.any(String) },
  });
  expect(await archive.get("/personas/events?last=1")).toEqual(events);

  const [sample] = (await archive.get("/personas")).recent;
  const again = await desk.json("rerun", sample.job_id, ...crashing);
  expect([again.value, again.outcome.survival_s]).toEqual([sample.survival_s, sample.survival_s]);
  expect(await desk.json("rerun", "no/such?job", ...crashing)).toMatchObject({
    exit: 5,
    error: expect.stringContaining("no/such?job"),
  });
  expect(await desk.json("exclusions", "add", "--job-id", sample.job_id, "--reason", "r")).toMatchObject({
    samples: 1,
  });
});

test("the command that a report prints plays an elite's worst, median or best audit again", async () => {
  const { archive, desk, build } = await studio(newArchive, { versus: {} });
  const game = ["--evaluator", build("power[role] *= 1 + JSON.parse(line).seat;")];
  expect(await desk.json("rerun", "--cell", "knight:s", ...game)).toMatchObject({
    exit: 5,
    error: expect.stringContaining("no audits yet"),
  });
  await desk.run("verify", "--runs", 30, "--jobs", 1, ...game);
  const { genome_hash } = (await archive.get("/personas")).elites.find(({ cell }) => cell === "archer:s");
  const audits = (await archive.events("result"))
    .filter((run) => run.job === "audit" && run.genome_hash === genome_hash)
    .map(({ survival_s }) => survival_s)
    .sort((a, b) => a - b);
  expect(audits.length).toBeGreaterThan(3);

  const [, printed] = /personactl (rerun .*) --evaluator/.exec((await desk.run("report")).output);
  for (const [run, value] of [
    ["worst", audits[0]],
    ["median", audits[(audits.length - 1) >> 1]],
    ["best", audits.at(-1)],
  ]) {
    const again = await desk.json(...printed.replace("median", run).split(" "), ...game);
    expect([again.value, again.outcome.survival_s], run).toEqual([value, value]);
  }
  for (const flags of [
    ["--cell", "mage:s"],
    ["--run", "best"],
    ["--cell", "archer:s", "--run", "odd"],
  ])
    expect((await desk.json("rerun", ...flags, ...game)).exit, flags.join(" ")).toBe(2);
});
