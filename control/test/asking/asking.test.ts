import { expect, test, vi } from "vitest";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { ASKER_MS, KEPT_DAYS, LEARNER_MS } from "../../protocol/questions.ts";
import { cron, newArchive, WAKE } from "../harness.ts";
import { newKey } from "../keys/keys.ts";
import { ask, SHEET } from "./question.ts";

const ids = (jobs) => jobs.map(({ job_id }) => job_id);
const DAY_MS = 24 * 3600_000;

function later(ms) {
  const now = Date.now();
  vi.spyOn(Date, "now").mockReturnValue(now + ms);
}

test("a trial goes only to a claim that says questions and has its build, with all that it takes to play it", async () => {
  const archive = await newArchive();
  const question = await ask(archive, ["1.4", "1.5"]);
  const trials = [question.trial(0, 0), question.trial(1, 1, { knobs: { cost: 7 }, max_ticks: 90 })];
  await question.exchange({ trials });
  const kinds = async (fields) => (await archive.claim(2, fields)).map(({ job }) => job);
  expect(await kinds({ build: "1.5" })).not.toContain("question");
  expect(await kinds({ build: "1.6", questions: true })).not.toContain("question");
  expect(await question.claim("1.6")).toEqual([]);
  expect(await archive.claim(2, { build: "1.5", questions: true })).toMatchObject([
    { ...trials[1], job: "question" },
  ]);
  expect(await question.claim("1.5")).toEqual([]);
});

test("a build that the epoch does not accept plays a question, in that epoch and the next", async () => {
  const archive = await newArchive();
  await archive.newEpoch({ builds: ["1.4"] });
  const question = await ask(archive);
  await question.add(1);
  const jobs = await question.claim();
  await archive.newEpoch({ builds: ["1.4"] });
  expect(await archive.finish(jobs, () => ({ epoch: 2, build: "1.5" }))).toMatchObject([
    { ok: true, duplicate: false },
  ]);
});

test("a question's runs leave nothing but its start and its end, and each counts once", async () => {
  const archive = await newArchive();
  await archive.play([100, 110, 120, 130]);
  const state = async () => [
    await archive.personas(),
    await archive.get("/personas/progress"),
    await archive.count("samples"),
  ];
  const [before, { length: events }] = [await state(), await archive.events()];
  const question = await ask(archive);
  await question.add(6);
  const jobs = await question.claim();
  await archive.post("/personas/jobs/heartbeat", { worker: "w", job_ids: ids(jobs) });
  await archive.post("/personas/jobs/release", { worker: "w", job_ids: [jobs[5].job_id] });
  const answers = await archive.finish([...jobs, jobs[0]], () => ({ survival_s: 9000, job: "question" }));
  expect(answers.map(({ duplicate }) => duplicate)).toEqual([false, false, false, false, false, false, true]);
  expect(await archive.finish(jobs.slice(0, 1))).toMatchObject([{ duplicate: true, promoted: false }]);

  // An asker that has not read these outcomes asks for them again.
  const { outcomes } = await question.add(6);
  expect(outcomes.map(({ job_id, answer }) => [job_id, answer.outcome.survival_s]).sort()).toEqual(
    ids(jobs).map((id) => [id, 9000]),
  );
  expect(await question.claim()).toEqual([]);
  await question.finish();
  expect(await state()).toEqual(before);
  expect((await archive.events()).slice(events).map(({ kind, data }) => [kind, data])).toEqual([
    ["question", { id: question.id, kind: "balance", note: "why", builds: ["1.5"] }],
    ["question_end", { id: question.id, kind: "balance", status: "done", runs: 6 }],
  ]);
});

test("a batch may mix a question's runs with others, and each answer keeps its place", async () => {
  const archive = await newArchive();
  const question = await ask(archive);
  await question.add(2);
  const [first, second] = ids(await question.claim());
  const answers = await archive.results([
    { job_id: first },
    {},
    { job_id: second, survival_s: null },
    { job: "question" },
    { job_id: second },
  ]);
  expect(answers.map(({ samples, field }) => samples ?? field)).toEqual([0, 1, "survival_s", "job", 0]);
});

test("a lease that runs out goes to another learner, unless it is renewed, and the fifth is the last", async () => {
  const archive = await newArchive();
  const question = await ask(archive);
  await question.add(2);
  const [kept, lost] = ids(await question.claim("1.5", { lease_s: 10 }));
  for (let lease = 2; lease <= 6; lease++) {
    later(6000);
    expect(await archive.post("/personas/jobs/heartbeat", { worker: "w", job_ids: [kept] })).toMatchObject({
      lost: [],
    });
    later(5000);
    expect(ids(await question.claim("1.5", { worker: "other", lease_s: 1 }))).toEqual(
      lease < 6 ? [lost] : [],
    );
  }
  expect((await question.exchange()).outcomes).toMatchObject([
    { job_id: lost, answer: { error: expect.stringContaining("5 leases") } },
  ]);
});

test("a crash is an outcome at once, but one of a machine that has finished nothing is tried elsewhere", async () => {
  const archive = await newArchive();
  const question = await ask(archive);
  await question.add(3);
  const crash = (worker, jobs) =>
    archive.post("/personas/jobs/release", { worker, job_ids: ids(jobs), error: "Boom." });
  await archive.finish(await question.claim("1.5", { count: 1 }), () => ({ worker: "w" }));
  const jobs = await question.claim("1.5", { worker: "broken", count: 1 });
  expect(await crash("broken", jobs)).toMatchObject({ released: ids(jobs), retired: [] });
  expect(ids(await question.claim("1.5", { worker: "broken" }))).not.toContain(jobs[0].job_id);
  for (const worker of ["second", "third", "fourth"])
    expect(await crash(worker, await question.claim("1.5", { worker, count: 1 }))).toMatchObject({
      released: ids(jobs),
    });
  expect(await crash("w", await question.claim())).toMatchObject({ released: [], retired: ids(jobs) });
  expect((await question.exchange({ after: 1 })).outcomes).toMatchObject([
    { worker: "w", answer: { error: "Boom." } },
  ]);
});

test("both runs of a pair go to one kind of machine, until that kind has left", async () => {
  const archive = await newArchive();
  const question = await ask(archive, ["1.4", "1.5"]);
  const seeds = async (build, finder, count = 9) =>
    (await question.claim(build, { worker: finder, finder, count })).map(({ seed }) => seed);
  for (const [build, finder] of [
    ["1.4", "pc"],
    ["1.5", "pc"],
    ["1.4", "mac"],
    ["1.5", "mac"],
    ["1.4", "phone"],
  ])
    await seeds(build, finder);
  await question.exchange({
    trials: [0, 1, 2, 3].flatMap((seed) => [question.trial(0, seed), question.trial(1, seed)]),
  });
  expect(await seeds("1.4", "phone")).toEqual([]);
  expect(await seeds("1.4", "pc", 2)).toEqual([0, 1]);
  expect(await seeds("1.5", "mac")).toEqual([2, 3]);
  expect(await seeds("1.4", "pc")).toEqual([]);
  expect(await seeds("1.5", "pc", 1)).toEqual([0]);
  later(LEARNER_MS + 1);
  expect(await seeds("1.5", "mac")).toEqual([1]);
});

test("builds that share no kind of machine are still played", async () => {
  const question = await ask(await newArchive(), ["1.4", "1.5"]);
  await question.exchange({ trials: [question.trial(0, 0), question.trial(1, 0)] });
  expect(await question.claim("1.4", { worker: "pc", finder: "pc" })).toHaveLength(1);
  expect(await question.claim("1.5", { worker: "mac", finder: "mac" })).toHaveLength(1);
});

test("an excluded worker gets no trial and ends none, and a report that rests on it says so", async () => {
  const archive = await newArchive();
  const question = await ask(archive);
  await question.add(2);
  const jobs = await question.claim("1.5", { count: 1 });
  await archive.post("/personas/exclusions", { worker: "w", reason: "slow" });
  await archive.post("/personas/exclusions", { build: "1.5", reason: "not for learning" });
  expect(await question.claim()).toEqual([]);
  expect(await archive.finish(jobs, () => ({ worker: "w" }))).toMatchObject([{ excluded: true }]);
  expect(await question.claim("1.5", { worker: "good" })).toHaveLength(2);
  expect(await question.exchange()).toMatchObject({
    outcomes: [],
    exclusions: [{ field: "worker", value: "w" }],
    learners: [{ worker: "good" }],
  });
  await question.finish({ players: ["w", "good"].map((worker) => ({ worker, key_id: null })) });
  expect((await question.read()).excluded).toEqual(["w"]);
});

test("a question whose asker has gone costs no runs, is cancelled in time, and can be resumed until then", async () => {
  const archive = await newArchive();
  const question = await ask(archive);
  await question.add(3);
  await question.exchange({ leaving: true });
  expect(await question.claim()).toEqual([]);
  await question.exchange({ share: 0.5 });
  expect(await question.claim("1.5", { count: 1 })).toHaveLength(1);
  expect((await question.read()).progress).toMatchObject({
    attended: true,
    share: 0.5,
    learners: [{ worker: "w" }],
  });
  later(ASKER_MS + 1);
  expect(await question.claim()).toEqual([]);
  await cron(WAKE);
  expect(await question.read()).toMatchObject({ status: "running", progress: { attended: false } });
  later(KEPT_DAYS * DAY_MS);
  await cron(WAKE);
  expect([
    (await question.read()).status,
    await archive.count("trials"),
    await archive.count("learners"),
  ]).toEqual(["cancelled", 0, 0]);
});

test("a finished question's runs are dropped in time, and its report stays as it was given", async () => {
  const archive = await newArchive();
  const question = await ask(archive);
  await question.add(4);
  await archive.finish(await question.claim("1.5", { finder: "soak" }));
  const report = { long: 'é😀"'.repeat(700_000), exact: 0.1 + 0.2 };
  await question.finish({ report });
  for (const [method, path, body] of [
    ["POST", "/report", { runs: 1, report: {}, sheet: SHEET }],
    ["DELETE", ""],
  ])
    expect((await archive.request(method, question.path + path, body)).body.error).toBe(
      `Question ${question.id} is done already.`,
    );
  await cron(WAKE);
  expect(await archive.get(`${question.path}/spec`)).toEqual({ ok: true, spec: DEFAULT_SPEC });
  later(KEPT_DAYS * DAY_MS + 1);
  await cron(WAKE);
  expect([await archive.count("outcomes"), await archive.count("blocks")]).toEqual([0, 0]);
  expect((await archive.request("GET", `${question.path}/setup`)).status).toBe(404);
  expect(await question.read()).toMatchObject({
    status: "done",
    runs: 6,
    headline: SHEET.sentences[0],
    report,
    sheet: SHEET,
  });
});

test("a learn key plays a question, and can neither read nor change it", async () => {
  const archive = await newArchive();
  const question = await ask(archive);
  const { key } = await newKey("learn");
  const statusOf = async (method, path) => (await archive.request(method, path, undefined, { key })).status;
  expect(await statusOf("GET", `${question.path}/spec`)).toBe(200);
  for (const call of [
    "POST /personas/questions",
    "DELETE $",
    "POST $/report",
    "POST $/trials",
    "POST $/setup",
    "GET $",
  ])
    expect(await statusOf(...call.replace("$", question.path).split(" ")), call).toBe(403);
});

test("open questions and their trials have limits, and one question's trials are not another's", async () => {
  const archive = await newArchive();
  const question = await ask(archive);
  for (let open = 1; open < LIMITS.openQuestions; open++) await ask(archive);
  const refusal = async (path, body) => (await archive.request("POST", path, body)).body.error;
  expect(await refusal("/personas/questions", { kind: "tune", builds: [] })).toMatch(
    /has 20 running questions/,
  );
  expect(
    await refusal(`/personas/questions/${question.id + 1}/trials`, {
      after: 0,
      trials: [question.trial(0, 0)],
    }),
  ).toMatch(/must be one of question/);
  for (let from = 0; from < LIMITS.openTrials; from += 1000) await question.add(1000, from);
  expect(await refusal(`${question.path}/trials`, { after: 0, trials: [question.trial(0, 1e6)] })).toMatch(
    /waits for 10000 runs/,
  );
  expect((await archive.request("DELETE", question.path)).status).toBe(200);
  expect(await archive.count("trials")).toBe(0);
});
