// What must hold after any fault. It is read through the API, from the ledger and from a snapshot's tables.
import { expect } from "vitest";
import { deskFor } from "../cli/personactl.ts";

const runOf = ({ epoch, genome_hash, cell, seed, finder }) =>
  [epoch, genome_hash, cell, seed, finder].join(" ");
const valuesOf = (sample) => `${runOf(sample)} ${sample.job_id} ${sample.survival_s}`;

/** Each result of a post, with its answer. */
export function verdictsIn(request, answer) {
  if (request.path !== "/personas/results" || answer?.status !== 200) return [];
  const answers = JSON.parse(answer.body).results;
  return JSON.parse(request.body).results.map((result, index) => ({ result, answer: answers[index] }));
}

async function ledgerOf(archive) {
  const ledger = [];
  for (;;) {
    const { events } = await archive.get(`/personas/events?after=${ledger.at(-1)?.seq ?? 0}`);
    if (events.length === 0) return ledger;
    ledger.push(...events);
  }
}

async function tablesOf(archive) {
  const { snapshot } = await archive.post("/snapshots", { name: "audit" });
  const { tables } = await archive.get(`/snapshots/${snapshot.id}/download`);
  const named = (columns, row) => Object.fromEntries(columns.map((column, index) => [column, row[index]]));
  return Object.fromEntries(
    tables.map(({ name, columns, rows }) => [name, rows.map((row) => named(columns, row))]),
  );
}

async function expectDoctorFindsNothing(archive) {
  const { exit, checks } = await deskFor(archive).json("doctor");
  expect([exit, checks.filter(({ status }) => status !== "ok")]).toEqual([0, []]);
  expect(checks.map(({ name }) => name)).toEqual(expect.arrayContaining(["statistics", "ledger"]));
}

/** `played` are the seeds that were played, and `verdicts` what any sender was told. */
export async function expectEachRunOnce(archive, played, verdicts) {
  await expectDoctorFindsNothing(archive);
  expect(await archive.post("/personas/calibrate")).toMatchObject({ remaining: 0 });
  const { samples, stats, audits } = await tablesOf(archive);
  const ledger = await ledgerOf(archive);
  const ofKind = (wanted) => ledger.filter(({ kind }) => kind === wanted);
  const results = ofKind("result");
  expect(ledger.map(({ seq }) => seq)).toEqual(ledger.map((_, index) => index + 1));

  // Samples, ledger and aggregates hold the same runs, and none twice.
  expect(samples.map((sample) => `${sample.seq} ${valuesOf(sample)}`)).toEqual(
    results.map(({ seq, data }) => `${seq} ${valuesOf(data)}`),
  );
  expect(new Set(samples.map(runOf)).size).toBe(samples.length);
  expect(new Set(samples.map(({ job_id }) => job_id)).size).toBe(samples.length);
  expect([...stats, ...audits].reduce((sum, row) => sum + row.samples, 0)).toBe(samples.length);

  // Every run that was acknowledged is among them, and at most one sender heard that it was new.
  const accepted = verdicts.filter(({ answer }) => answer.ok);
  const stored = new Set(samples.map(({ job_id, seed, survival_s }) => `${job_id} ${seed} ${survival_s}`));
  expect(
    accepted.filter(({ result }) => !stored.has(`${result.job_id} ${result.seed} ${result.survival_s}`)),
  ).toEqual([]);
  const news = accepted.filter(({ answer }) => !answer.duplicate).map(({ result }) => result.job_id);
  expect(new Set(news).size).toBe(news.length);

  // Every run that was played has had its answer, which only a new epoch turns into a refusal.
  expect(verdicts.filter(({ answer }) => !answer.ok && answer.code !== "stale_epoch")).toEqual([]);
  expect(new Set(verdicts.map(({ result }) => result.seed))).toEqual(new Set(played));

  // No run was planned as two jobs.
  const planned = ofKind("claim").flatMap(({ data }) => data.planned);
  const plans = planned.map(
    ({ job_id, genome_hash, seed }) => `${job_id.split("-")[2]} ${genome_hash} ${seed}`,
  );
  expect(plans.length - new Set(plans).size).toBe(0);

  // Each outcome was consumed by one calibration.
  const chunks = ofKind("calibration").map(({ data }) => data);
  const consumers = ({ seq }) => chunks.filter(({ from_seq, to_seq }) => from_seq <= seq && seq <= to_seq);
  expect(results.filter((event) => event.consumed_at === null || consumers(event).length !== 1)).toEqual([]);
  expect(chunks.reduce((sum, chunk) => sum + chunk.outcomes, 0)).toBe(results.length);
  return ledger;
}
