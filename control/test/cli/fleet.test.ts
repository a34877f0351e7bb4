// @module-tag long
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useMortalWorker } from "../faults/server.ts";
import { archiveAt, gatewayTo, useWorker } from "../served.ts";
import { studio } from "./studio.ts";

const newArchive = useWorker();
const mortal = useMortalWorker();

const KNOBS = {
  bow: { min: 0.25, max: 4, default: 1, scale: "log" },
  hats: { type: "bool", default: false },
};
/** It reads every field of a job. */
const READS_ALL = `const { knobs, opponent, seat = 0, max_ticks } = JSON.parse(line);
  power.archer *= (knobs?.bow ?? 1) * (1 + seat / 10) / (1 + (opponent?.genome.genes.sword ?? 0)) * (max_ticks ?? 50) / 50;`;
const NOTES = `writeFileSync("diary", job_id + "\\n", { flag: "a" });`;
const slowly = (ms) => `await new Promise((resolve) => setTimeout(resolve, ${ms}));`;
const BUILDS = ["--before-build", "1.4", "--after-build", "1.5"];

const learner = (desk, build, evaluator, ...more) =>
  desk.start("evolve", "--only-questions", "--build", build, "--evaluator", evaluator, "--jobs", 2, ...more);
const findings = ({ date, commands, evaluator, question_id, ...rest }) => rest;
const diaryOf = (desk) => (existsSync(join(desk.dir, "diary")) ? desk.read("diary").trim().split("\n") : []);
const latest = async (archive) => (await archive.get("/personas/questions")).questions[0];
function untilRuns(archive, runs, meanwhile) {
  const played = async () => {
    await meanwhile?.();
    return (await latest(archive))?.runs ?? 0;
  };
  return expect.poll(played, { timeout: 90_000, interval: 100 }).toBeGreaterThanOrEqual(runs);
}

test("every question gives on the fleet the report that it gives here, and the Worker keeps it", async () => {
  const { archive, desk, build } = await studio(newArchive, { versus: {} });
  const game = build(READS_ALL);
  const knobs = ["--knobs", desk.write("knobs.json", KNOBS)];
  learner(desk, "1.5", game);
  for (const flags of [
    ["balance", "--set", "bow=2", "--field", "--runs", 300, "--before-build", "1.5", "--after-build", "1.5"],
    ["benchmark", "--max-ticks", 70],
    ["worth", ...knobs, "--runs", 300],
    ["tune", ...knobs, "--even", "--runs", 600],
    ["matchups", "--runs", 300],
  ]) {
    const here = await desk.json(...flags, "--evaluator", game);
    const { exit, ok, question_id, ...report } = await desk.json(...flags, "--fleet", "--build", "1.5");
    expect(findings({ exit, ok, ...report }), flags[0]).toEqual({ ...findings(here), exit: 0 });
    expect((await desk.json("questions", "show", question_id)).question).toMatchObject({
      kind: flags[0],
      status: "done",
      runs: here.runs,
      report,
    });
  }
  expect((await desk.run("questions")).output).toMatch(/matchups +│ done +│ 300 +│ 1\.5/);
  expect(await archive.events("claim")).toEqual([]);
});

test("with the asker, the server and a learner each killed in mid-question, every run counts once and learning is as it was", async () => {
  const created = async (spec) =>
    (await archiveAt(mortal.url, "").post("/archives", { name: "mortal", spec })) &&
    archiveAt(mortal.url, "mortal");
  const { archive, desk, build } = await studio(created);
  const state = () =>
    Promise.all(["", "/progress", "/workers", "/findings"].map((path) => archive.get(`/personas${path}`)));
  const before = await state();
  const [plain, patched] = ["", "power.archer *= 0.7;"];
  const flags = ["balance", "--runs", 900, "--max-change", 5, ...BUILDS];
  const here = await desk.json(...flags, "--before", build(plain), "--after", build(patched));

  const gateway = await gatewayTo(mortal.url);
  const leased = [];
  gateway.onAnswer = ({ path }, { body }) => path.endsWith("/claim") && leased.push(...JSON.parse(body).jobs);
  const doomed = learner(
    desk,
    "1.5",
    build(patched + slowly(30)),
    "--worker",
    "doomed",
    "--url",
    gateway.url,
    "--spool",
    "lost",
  );
  learner(desk, "1.4", build(NOTES + slowly(5)));
  const asker = desk.start(...flags, "--fleet");
  const [, id] = await asker.printed(/question (\d+)/);
  await untilRuns(archive, 100);
  asker.signalGroup("SIGKILL");
  doomed.signalGroup("SIGKILL");
  await doomed.ended;
  // This stands in for the minute that its leases take to run out. Its last claim may still be on its way.
  const release = () =>
    archive.post("/personas/jobs/release", { worker: "doomed", job_ids: leased.map(({ job_id }) => job_id) });
  learner(desk, "1.5", build(patched + NOTES + slowly(5)));

  const resumed = desk.start("balance", "--resume", id, "--json");
  await untilRuns(archive, 400, release);
  mortal.kill();
  await resumed.printed(/Trying again/);
  await mortal.restart();
  const { code } = await resumed.ended;
  expect({ exit: code, ...findings(JSON.parse(resumed.stdout())) }).toEqual({ ...findings(here), exit: 7 });
  expect(new Set(diaryOf(desk)).size).toBe(diaryOf(desk).length);
  const { outcomes } = await archive.post(`/personas/questions/${id}/trials`, { trials: [], after: 0 });
  expect([outcomes.length, new Set(outcomes.map(({ job_id }) => job_id)).size]).toEqual([
    here.runs,
    here.runs,
  ]);
  expect(await state()).toEqual(before);
  expect(await latest(archive)).toMatchObject({
    status: "done",
    change: { before: "1.4", after: "1.5", by_style: [{ verdict: "worse" }, {}] },
  });
  expect(await desk.json("balance", "--resume", id)).toMatchObject({ exit: 7, overall: here.overall });
}, 240_000);

test("the runs of a worker that is excluded in mid-question are played again by others", async () => {
  const { archive, desk, build } = await studio(newArchive);
  const flags = ["worth", "--genes", "--runs", 400];
  const here = await desk.json(...flags, "--evaluator", build());
  learner(desk, "1.5", build(`power.knight *= 2;${slowly(20)}`), "--worker", "odd");
  const asking = desk.start(...flags, "--fleet", "--build", "1.5", "--json");
  await untilRuns(archive, 60);
  await archive.post("/personas/exclusions", { worker: "odd", reason: "an old driver" });
  learner(desk, "1.5", build(), "--worker", "sound");
  expect((await asking.ended).output).toContain("A worker has been excluded");
  expect(findings({ exit: 0, ...JSON.parse(asking.stdout()) })).toEqual(findings(here));
  expect((await latest(archive)).excluded).toEqual([]);
});

test("an excluded worker's relearning is done again too, and a question about another game ends no learner", async () => {
  const { archive, desk, build } = await studio(newArchive);
  const odd = learner(desk, "1.5", build(), "--worker", "odd", "--runs", 110);
  const asking = desk.start(
    "balance",
    "--fleet",
    "--build",
    "1.5",
    "--set",
    "a=1",
    "--relearn",
    100,
    "--runs",
    100,
  );
  await odd.ended;
  await archive.post("/personas/exclusions", { worker: "odd", reason: "an old driver" });
  learner(desk, "1.5", build(NOTES), "--worker", "sound");
  expect((await asking.ended).code).toBe(0);
  expect(diaryOf(desk).length).toBeGreaterThanOrEqual(195);

  const arena = desk.start("evolve", "--only-questions", "--build", "arena");
  expect(await desk.json("benchmark", "--fleet", "--build", "arena")).toMatchObject({
    exit: 6,
    error: expect.stringContaining("another game"),
  });
  expect(arena.child.exitCode).toBeNull();
});

test("with no learner it names the command that starts one, and Ctrl-C leaves the question to be resumed or cancelled", async () => {
  const { archive, desk } = await studio(newArchive);
  const asker = desk.start(
    "tune",
    "--fleet",
    "--build",
    "new one",
    "--knobs",
    desk.write("knobs.json", KNOBS),
    "--even",
    "--note",
    "Why?",
  );
  await asker.printed(
    /No learner with build new one .* personactl evolve --only-questions --build "new one" --evaluator/,
  );
  asker.signalGroup("SIGINT");
  const { id } = await latest(archive);
  expect(await asker.ended).toEqual({
    code: 130,
    output: expect.stringContaining(`personactl tune --resume ${id}`),
  });
  expect(await latest(archive)).toMatchObject({
    status: "running",
    note: "Why?",
    progress: { attended: false },
  });

  expect((await desk.json("worth", "--resume", id)).error).toMatch(/is a `tune`/);
  expect((await desk.json("tune", "--resume", id, "--runs", 999)).error).toMatch(
    /not asked with this --runs/,
  );
  desk.write("knobs.json", "gone");
  const resumed = desk.start("tune", "--resume", id);
  await resumed.printed(/0 runs; 0 learners/);
  expect(await desk.json("questions", "cancel", id)).toMatchObject({ exit: 0 });
  expect(await resumed.ended).toEqual({
    code: 5,
    output: expect.stringContaining(`Question ${id} was cancelled.`),
  });
});

test("evolve plays a waiting question first, and a knob that the game keeps spoils no other run", async () => {
  const { archive, desk, build } = await studio(newArchive);
  const sticky = build(
    `power.archer *= globalThis.bow = JSON.parse(line).knobs?.bow ?? globalThis.bow ?? 1;${NOTES}`,
  );
  const asker = desk.start(
    "balance",
    "--fleet",
    "--build",
    "1.5",
    "--set",
    "bow=100",
    "--runs",
    60,
    "--json",
  );
  await asker.printed(/No learner/);
  const learned = await desk.json(
    "evolve",
    "--build",
    "1.5",
    "--evaluator",
    sticky,
    "--jobs",
    1,
    "--runs",
    200,
  );
  expect(learned).toMatchObject({ exit: 0, runs: 200, question_runs: 60 });
  expect(
    diaryOf(desk)
      .slice(0, 60)
      .filter((id) => !id.startsWith("question-")),
  ).toEqual([]);
  await asker.ended;
  expect(JSON.parse(asker.stdout()).by_style[0]).toMatchObject({
    role: "archer",
    before: expect.closeTo(100, -2),
    after: expect.closeTo(10_000, -4),
  });
  expect(Math.max(...(await archive.events("result")).map(({ survival_s }) => survival_s))).toBeLessThan(150);
});

test("a build that finishes no run ends its question, and the bots relearn on the fleet too", async () => {
  const { archive, desk, build } = await studio(newArchive);
  const [game, knobs] = [
    build("power.archer = JSON.parse(line).knobs ? genes.sword : genes.bow;"),
    ["--set", "swap=true"],
  ];
  learner(desk, "1.5", game);
  const { cells } = await desk.json(
    "balance",
    "--fleet",
    "--build",
    "1.5",
    ...knobs,
    "--relearn",
    400,
    "--runs",
    600,
  );
  expect(cells[0].relearned.after).toBeGreaterThan(2 * cells[0].after);

  const broken = learner(desk, "1.4", build("throw new Error('No such level')"), "--worker", "a");
  const asking = desk.json("balance", "--fleet", ...BUILDS);
  expect(await asking).toMatchObject({
    exit: 6,
    error: expect.stringMatching(/^Build 1.4 finished no run.*No such level/s),
  });
  expect((await latest(archive)).status).toBe("cancelled");
  expect((await broken.ended).code).toBe(6);
});

test("--save keeps a report that was played here, which a backup holds and a snapshot does not", async () => {
  const { archive, desk, builds } = await studio(newArchive);
  const flags = ["balance", ...builds("power.knight *= 2;"), "--runs", 200, "--save", "--note", "Épées <b>"];
  await desk.run("backup", "saved");
  const { question_id } = await desk.json(...flags);
  const running = await archive.post("/personas/questions", { kind: "tune", builds: ["1.5"] });
  expect(await desk.json("questions", "show", question_id, "--out", "again")).toMatchObject({ exit: 0 });
  expect(desk.read("again.html")).toBe(desk.read("out.html"));
  expect((await desk.json("questions", "show", running.id, "--out", "none")).error).toMatch(/has no report/);

  for (const folder of ["saved", "fresh"]) {
    await desk.run("backup", folder);
    await desk.run("restore", folder, `${archive.name}-${folder}`);
    const [copy, path] = [
      archiveAt(archive.url, `${archive.name}-${folder}`),
      `/personas/questions/${question_id}`,
    ];
    expect([await copy.get(path), (await latest(copy)).id]).toEqual([await archive.get(path), question_id]);
  }
  expect((await archive.post("/snapshots", { name: "s" })).snapshot.counts.questions).toBe(0);
});

test("flags that do not go together, and a key that may not ask, are refused before anything is stored", async () => {
  const { archive, desk } = await studio(newArchive);
  const { key } = await archive.post("/keys", { name: "device", scope: "learn" });
  for (const [flags, exit, message] of [
    [["matchups", "--fleet"], 2, /--fleet needs --build/],
    [["balance", "--fleet", "--before-build", "1"], 2, /give --before-build and --after-build/],
    [["benchmark", "--fleet", "--evaluator", "x"], 2, /cannot be used with/],
    [["benchmark", "--build", "1"], 2, /--build goes with --fleet/],
    [["benchmark", "--resume", 99], 5, /has no question 99/],
    [["benchmark", "--fleet", "--build", "1", "--key", key], 4, /scope admin, and yours is learn/],
    [["benchmark", "--save", "--key", key], 4, /scope admin/],
    [["evolve", "--only-questions"], 2, /needs --build/],
  ])
    expect(await desk.json(...flags), flags.join(" ")).toMatchObject({
      exit,
      error: expect.stringMatching(message),
    });
  expect(await latest(archive)).toBeUndefined();
});
