import { beforeEach, expect, test, vi } from "vitest";
import { call, interceptedD1, newArchive } from "../harness.ts";

beforeEach(() => {
  vi.spyOn(console, "error").mockImplementation(() => {});
});

/** D1 that commits its first batch and then loses the answer. */
function losingOneAnswer(message) {
  let trips = 0;
  return interceptedD1(async (send) => {
    const results = await send();
    if (trips++ === 0) throw new Error(`D1_ERROR: ${message}`);
    return results;
  });
}

test.for([
  "Network connection lost.",
  "D1 DB storage operation exceeded timeout which caused object to be reset.",
  "D1 DB reset because its code was updated.",
  "Cannot resolve D1 DB due to transient issue on remote node.",
])("a result is retried after %j, and stored once", async (message) => {
  const archive = await newArchive();
  const answer = await archive.request("POST", "/personas/result", archive.run(), {
    bindings: { DB: losingOneAnswer(message) },
  });
  expect(answer).toMatchObject({ status: 200, body: { samples: 1 }, cost: { trips: 2 } });
  expect(await archive.events("kind=result")).toHaveLength(1);
});

test("a lost answer never starts a second epoch", async () => {
  const archive = await newArchive();
  const bindings = { DB: losingOneAnswer("Network connection lost.") };
  expect((await archive.request("POST", "/personas/epoch", {}, { bindings })).status).toBe(503);
  expect((await archive.personas()).epoch).toBe(2);
});

test.for([
  ["D1 DB is overloaded. Too many requests queued.", "overloaded"],
  ["Your account has exceeded D1's free tier daily row write limit.", "00:00 UTC"],
  ["Exceeded maximum DB size.", "full"],
  ["no such table: archives: SQLITE_ERROR", "wrangler d1 migrations apply"],
])("%j is a 503 that names the cause, and is not retried", async ([message, words]) => {
  const DB = interceptedD1(() => Promise.reject(new Error(`D1_ERROR: ${message}`)));
  const { status, body, headers, cost } = await call("GET", "/personas", { bindings: { DB } });
  expect([status, body.code, headers.get("Retry-After"), cost.trips]).toEqual([503, "unavailable", "5", 1]);
  expect(body.error).toContain(words);
});
