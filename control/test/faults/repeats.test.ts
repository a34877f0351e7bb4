// A connection that breaks says nothing of whether the Worker has acted.
import { expect, test } from "vitest";
import { Api } from "../../client/api.ts";
import { answer } from "../../protocol/fields.ts";
import { gatewayTo, KEY, useWorker } from "../served.ts";

const newArchive = useWorker();

/** An Api whose first answer is lost after the Worker has acted. */
async function losingOneAnswer(archive) {
  const gateway = await gatewayTo(archive.url);
  gateway.fault = () => (gateway.requests.length === 1 ? "lost" : undefined);
  return new Api(gateway.url, KEY, archive.name);
}

test.for([
  ["/snapshots", async (archive) => (await archive.events("snapshot")).length - 1],
  ["/personas/epoch", async (archive) => (await archive.events("epoch")).length],
  ["/replays", async (archive) => (await archive.get("/replays")).replays.length],
  ["/experiments", async (archive) => (await archive.get("/experiments")).experiments.length],
])("a POST to %s whose answer is lost acts once, and says that it may have", async ([path, countEvents]) => {
  const archive = await newArchive();
  const { snapshot } = await archive.post("/snapshots", { name: "first" });
  const api = await losingOneAnswer(archive);
  await expect(
    api.post(path, { name: "second", snapshot_id: snapshot.id }, answer({})),
  ).rejects.toMatchObject({
    code: "unavailable",
    message: expect.stringContaining("may have"),
  });
  expect(await countEvents(archive)).toBe(1);
});

test("a deletion whose answer is lost is not reported as not found", async () => {
  const archive = await newArchive();
  const api = await losingOneAnswer(archive);
  await expect(api.delete(`/archives/${archive.name}`, answer({}))).rejects.toThrow("may have");
});

test.for([
  ["/personas/results", { results: [] }],
  ["/personas/jobs/claim", { worker: "w" }],
  ["/personas/jobs/release", { worker: "w", job_ids: [] }],
])("a POST to %s whose answer is lost is sent again at once", async ([path, body]) => {
  const api = await losingOneAnswer(await newArchive());
  expect(await api.post(path, body, answer({}))).toEqual({ ok: true });
});
