import { env } from "cloudflare:workers";
import { expect, test, vi } from "vitest";
import { calibrate } from "../../src/features/calibration/calibrate.ts";
import { Database } from "../../src/store/database.ts";
import { cron, genome, interceptedD1, invocationAt, NIGHTLY, newArchive } from "../harness.ts";

/** Genomes that each score 80, 100 and 120 times a size of their own, so the CV is exactly 0.2. */
function triples(count, fields) {
  return [80, 100, 120].flatMap((score) =>
    Array.from({ length: count }, (_, n) => ({
      genome: genome(n),
      survival_s: score * (1 + (n % 5)),
      ...fields,
    })),
  );
}

async function withBacklog(genomes) {
  const archive = await newArchive();
  await archive.results(triples(genomes));
  return archive;
}

async function expectConsumedOnce(archive, genomes) {
  const chunks = (await archive.events("kind=calibration")).map((event) => event.data);
  expect(chunks.map((chunk) => chunk.from_seq)).toEqual([
    1,
    ...chunks.slice(0, -1).map((chunk) => chunk.to_seq + 1),
  ]);
  expect(Math.max(...chunks.map((chunk) => chunk.outcomes))).toBeLessThanOrEqual(1000);
  expect(chunks.reduce((sum, chunk) => sum + chunk.outcomes, 0)).toBe(3 * genomes);
  const marked = "SELECT count(consumed_at) AS n FROM events WHERE archive_id = ?";
  expect(await env.DB.prepare(marked).bind(archive.id).first("n")).toBe(3 * genomes);
  expect(await archive.get("/personas/judges")).toMatchObject({
    unconsumed: 0,
    degrees_of_freedom: 2 * genomes,
    n1_cv_prior: expect.closeTo(0.2, 9),
  });
}

test("the spec's prior holds until 100 degrees of freedom, and the ranking then uses the estimate", async () => {
  const archive = await withBacklog(49);
  await archive.play([90, 110], { genome: genome(100) });
  await archive.play([5000], { genome: genome(101) });
  expect(await archive.get("/personas/judges")).toMatchObject({ n1_cv_prior: 0.6, unconsumed: 150 });
  expect(await archive.post("/personas/calibrate")).toEqual({
    ok: true,
    consumed: 150,
    promoted: false,
    remaining: 0,
  });
  expect(await archive.get("/personas/judges")).toMatchObject({ n1_cv_prior: 0.6, degrees_of_freedom: 99 });

  await archive.play([100 + Math.sqrt(900)], { genome: genome(100) });
  await archive.post("/personas/calibrate");
  const { n1_cv_prior } = await archive.get("/personas/judges");
  expect(n1_cv_prior).toBeCloseTo(0.2, 3);
  expect((await archive.personas()).candidates[0].ucb_s).toBeCloseTo(5000 * (1 + n1_cv_prior), 9);
  expect((await archive.result({ genome: genome(102) })).ucb_s).toBeCloseTo(100 * (1 + n1_cv_prior), 9);
});

test("the nightly cron calibrates every archive, and a second firing finds nothing to do", async () => {
  const archives = [await withBacklog(400), await withBacklog(60)];
  await cron(NIGHTLY);
  await cron(NIGHTLY);
  await expectConsumedOnce(archives[0], 400);
  await expectConsumedOnce(archives[1], 60);
  expect(await archives[1].events("kind=calibration")).toMatchObject([{ actor: "cron" }]);
});

test("overlapping runs consume each outcome once, and each answers with the backlog empty", async () => {
  const archive = await withBacklog(900);
  const answers = await Promise.all([1, 2, 3].map(() => archive.post("/personas/calibrate")));
  expect(answers.reduce((sum, answer) => sum + answer.consumed, 0)).toBe(2700);
  expect(answers.map((answer) => answer.remaining)).toEqual([0, 0, 0]);
  await expectConsumedOnce(archive, 900);
});

test.for(["before", "after"])(
  "a run that dies %s committing a chunk is taken up by the next",
  async (when) => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const archive = await withBacklog(900);
    const DB = interceptedD1(async (send) => {
      const isSecondChunk = (await archive.events("kind=calibration")).length === 1;
      if (!isSecondChunk) return send();
      if (when === "after") await send();
      throw new Error("killed");
    });
    expect((await archive.request("POST", "/personas/calibrate", {}, { bindings: { DB } })).status).toBe(500);
    expect((await archive.post("/personas/calibrate")).consumed).toBe(when === "after" ? 700 : 1700);
    await expectConsumedOnce(archive, 900);
  },
);

test("a backlog too large for one invocation leaves a remainder", async () => {
  const archive = await withBacklog(900);
  const invocation = invocationAt(1, new Database(env.DB, 3));
  expect(await calibrate(invocation, archive.name)).toMatchObject({ consumed: 1000, remaining: 1700 });
});

test("audits and uploads are consumed, and teach nothing", async () => {
  const archive = await newArchive();
  await archive.results([...triples(60, { job: "audit" }), ...triples(60, { uploaded: true })]);
  await archive.post("/personas/calibrate");
  expect(await archive.get("/personas/judges")).toMatchObject({
    unconsumed: 0,
    degrees_of_freedom: 0,
    n1_cv_prior: 0.6,
  });
});

test("a new epoch starts from the spec's prior, and leftover outcomes are consumed unused", async () => {
  const archive = await withBacklog(60);
  await archive.post("/personas/calibrate");
  await archive.results(triples(60));
  await archive.newEpoch({ spec: { rules: { n1_cv_prior: 0.4 } } });
  await archive.newEpoch();
  expect((await archive.post("/personas/calibrate")).consumed).toBe(180);
  expect(await archive.get("/personas/judges")).toMatchObject({
    unconsumed: 0,
    degrees_of_freedom: 0,
    n1_cv_prior: 0.4,
  });
});

test("what was read before a new epoch is not stored after it", async () => {
  const archive = await withBacklog(60);
  const DB = interceptedD1(async (send, statements) => {
    if (statements.length > 3 && archive.epoch === 1) await archive.newEpoch();
    return send();
  });
  expect((await archive.request("POST", "/personas/calibrate", {}, { bindings: { DB } })).body.consumed).toBe(
    180,
  );
  expect(await archive.get("/personas/judges")).toMatchObject({ degrees_of_freedom: 0, n1_cv_prior: 0.6 });
});

test("an upload does not bend the spread of the runs that follow it", async () => {
  const archive = await newArchive();
  await archive.results([...triples(60, { uploaded: true, survival_s: 9000 }), ...triples(60)]);
  await archive.post("/personas/calibrate");
  expect(await archive.get("/personas/judges")).toMatchObject({
    degrees_of_freedom: 120,
    n1_cv_prior: expect.closeTo(0.2, 9),
  });
});

test("batches that come due together share one calibration at a time, which leaves none of them waiting", async () => {
  const archive = await newArchive({ rules: { calibrate_every: 50 } });
  let attempts = 0;
  const DB = interceptedD1((send, statements) => {
    attempts += statements.some(({ statement }) => statement.startsWith("UPDATE calibration"));
    return send();
  });
  const post = () =>
    archive.request(
      "POST",
      "/personas/results",
      { results: triples(20).map(archive.run) },
      { bindings: { DB } },
    );
  await post();
  await Promise.all(Array.from({ length: 8 }, post));
  expect((await archive.get("/personas/judges")).unconsumed).toBe(0);
  expect(attempts).toBe((await archive.events("kind=calibration")).length);
});
