import { expect, test } from "vitest";
import { actorOfKey } from "../../protocol/actor.ts";
import { Result } from "../../protocol/results.ts";
import { recordExclusion } from "../../src/features/exclusions/exclusions.ts";
import { postResults } from "../../src/features/results/post.ts";
import { faultsOf } from "../doctor/faults.ts";
import { call, invocationAt, newArchive, succeed } from "../harness.ts";
import { compare, download, ended, fork, imported, rowsOf, signed, snapshotOf } from "../lab/lab.ts";
import { archiveWith, exclude, mixedRuns, undo } from "./fleet.ts";

const LEAKED = { id: "c0dec0dec0de", name: "k".repeat(64) };

function postWithKey(archive, runs) {
  const invocation = { ...invocationAt(Date.now()), actor: actorOfKey(LEAKED) };
  return postResults(
    invocation,
    archive.name,
    runs.map((run) => Result.parse(archive.run(run))),
  );
}

test("a fork and an import keep exclusions, go on applying them, and can undo them", async () => {
  const archive = await archiveWith(mixedRuns(60, 1));
  await postWithKey(archive, mixedRuns(30, 2));
  await archive.post("/personas/calibrate");
  await undo(archive, await exclude(archive, { worker: "bad" }));
  // The snapshot is taken before the judge has learned again.
  await recordExclusion({ ...invocationAt(5), actor: actorOfKey(LEAKED) }, archive.name, {
    key_id: LEAKED.id,
    reason: "漏",
  });
  const snapshot = await snapshotOf(archive);
  const copies = [await fork(snapshot), await imported(await download(snapshot))];
  for (const copy of copies) expect(await rowsOf(copy)).toEqual(await rowsOf(archive));

  for (const each of [archive, ...copies]) {
    await postWithKey(each, mixedRuns(10, 3));
    expect(await undo(each, { id: 2 })).toMatchObject({ samples: 40, remaining: 0 });
    expect(await faultsOf(each)).toEqual([]);
  }
  for (const copy of copies) expect(await compare(archive, copy)).toMatchObject({ identical: true });
});

test("a file whose samples disagree with its exclusions is refused", async () => {
  const archive = await archiveWith(mixedRuns(20, 4));
  await exclude(archive, { worker: "bad" });
  const file = JSON.parse(await download(await snapshotOf(archive)));
  file.tables.find(({ name }) => name === "exclusions").rows = [];
  const { body } = await call("POST", "/snapshots/import?name=forged", { body: signed(file) });
  expect(body).toMatchObject({
    code: "invalid",
    error: expect.stringContaining("does not agree with the exclusions"),
  });
});

test("a replay is exact across exclusions and undos, and an experiment knows which cells they emptied", async () => {
  const archive = await newArchive();
  const { id: snapshot_id } = await snapshotOf(archive);
  await archive.results(mixedRuns(100, 5, 4));
  await postWithKey(
    archive,
    [1, 2, 3, 4].flatMap(() => [{ survival_s: 5000 }, { cell: "damage:weak" }]),
  );
  await archive.post("/personas/calibrate");
  const byWorker = await exclude(archive, { worker: "bad" });
  const byKey = await exclude(archive, { key_id: LEAKED.id });
  expect(byKey).toMatchObject({
    promoted: [{ cell: "tank:strong" }],
    vacated: ["damage:weak"],
    relearns: true,
  });
  await postWithKey(archive, mixedRuns(10, 6, 4));
  await archive.results(mixedRuns(30, 7, 4));
  await undo(archive, byWorker);
  await archive.post("/personas/calibrate");

  const { summary } = await ended("replay", (await succeed("POST", "/replays", { snapshot_id })).replay.id);
  const steps = (await archive.events("after=2")).length;
  expect(summary).toEqual({ steps, exact: steps, approximate: 0, diverged: 0 });

  const { id } = (await succeed("POST", "/experiments", { snapshot_id })).experiment;
  await succeed("POST", `/experiments/${id}/run`);
  const { cells } = (await ended("experiment", id)).results;
  expect(cells.map(({ recorded }) => recorded?.genome_hash)).toEqual(
    cells.map(({ after }) => after?.genome_hash),
  );
});
