import { expect, test } from "vitest";
import { readFleet } from "../../src/features/fleet/activity.ts";
import { invocationAt, newArchive } from "../harness.ts";

test("the fleet lists who holds leases and who has played, and a lease that has run out counts as ready", async () => {
  const archive = await newArchive();
  await archive.finish(await archive.claim(3, { worker: "done" }), () => ({ worker: "done" }));
  await archive.claim(12, { worker: "busy", lease_s: 60 });
  const fleet = await archive.get("/personas/fleet");
  expect(fleet).toMatchObject({
    jobs_leased: 12,
    unconsumed: 3,
    workers: [
      { worker: "busy", leased: 12, leases: { length: 10 }, recent_runs: 0, last_run_ms: null },
      { worker: "done", leased: 0, recent_runs: 3 },
    ],
  });
  expect(await readFleet(invocationAt(Date.now() + 61_000), archive.name)).toMatchObject({
    jobs_leased: 0,
    jobs_ready: fleet.jobs_ready + 12,
    workers: [{ worker: "done" }],
  });
});
