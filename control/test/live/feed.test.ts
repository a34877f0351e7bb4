import { createExecutionContext, waitOnExecutionContext } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, onTestFinished, test, vi } from "vitest";
import worker from "../../src/index.ts";
import { call, cron, genome, KEY, NIGHTLY, newArchive, upgrade } from "../harness.ts";

const WAIT = { timeout: 20_000 };

async function watch(archive) {
  const { webSocket } = await upgrade((await archive.post("/personas/ticket")).ticket);
  const tab = { webSocket, overviews: [], others: [], isClosed: false };
  webSocket.addEventListener("message", ({ data }) => {
    if (data.startsWith('{"type":"overview"')) tab.overviews.push(JSON.parse(data).overview);
    else tab.others.push(data);
  });
  webSocket.addEventListener("close", () => {
    tab.isClosed = true;
  });
  webSocket.accept();
  onTestFinished(() => tab.isClosed || webSocket.close());
  await expect.poll(() => tab.overviews, WAIT).toHaveLength(1);
  return tab;
}

test("a ticket opens the feed once, and nothing else does", async () => {
  const archive = await newArchive();
  const { ticket } = await archive.post("/personas/ticket");
  const first = await upgrade(ticket);
  first.webSocket.accept();
  first.webSocket.close();
  expect([first.status, (await upgrade(ticket)).status, (await upgrade(KEY)).status]).toEqual([
    101, 401, 401,
  ]);
  expect((await call("GET", "/live")).body.error).toContain("POST /personas/ticket");
});

test("many results make a few pushes, which end on the archive as it is, and reach no other archive's page", async () => {
  const [archive, other] = [await newArchive(), await newArchive()];
  const [tab, otherTab] = [await watch(archive), await watch(other)];
  for (let run = 0; run < 100; run++) await archive.result({ genome: genome(run % 5), survival_s: run });
  const latest = await archive.get("/personas/overview");
  await expect.poll(() => tab.overviews.at(-1), WAIT).toEqual(latest);
  expect(tab.overviews.length).toBeLessThan(50);
  expect(otherTab.overviews).toHaveLength(1);
});

test("the night's calibration is pushed, a new snapshot is announced, and a deleted archive closes its feed", async () => {
  const archive = await newArchive();
  await archive.play([1, 2]);
  const tab = await watch(archive);
  await cron(NIGHTLY);
  await expect.poll(() => tab.overviews.map(({ judges_seq }) => judges_seq), WAIT).toEqual([0, 4]);
  await archive.post("/snapshots", { name: "s" });
  tab.webSocket.send("ping");
  await expect.poll(() => tab.others.toSorted(), WAIT).toEqual(["pong", '{"type":"lists"}']);
  await call("DELETE", `/archives/${archive.name}`);
  await expect.poll(() => tab.isClosed, WAIT).toBe(true);
});

test("a feed that hangs or fails neither holds up a result nor fails it", async () => {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  const archive = await newArchive();
  // Past any quiet that an earlier announcement began.
  const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 6000);
  onTestFinished(() => now.mockRestore());
  const { promise, reject } = Promise.withResolvers();
  const changed = vi.fn(() => promise);
  const context = createExecutionContext();
  const request = new Request(`http://worker.test/personas/result?archive=${archive.name}&key=${KEY}`, {
    method: "POST",
    body: JSON.stringify(archive.run()),
  });
  const response = await worker.fetch(request, { ...env, LIVE: { getByName: () => ({ changed }) } }, context);
  expect(await response.json()).toMatchObject({ ok: true, samples: 1 });
  expect(changed).toHaveBeenCalledOnce();
  reject(new Error("the feed is down"));
  await waitOnExecutionContext(context);
  expect(log.mock.lastCall[0]).toContain("the feed is down");
});
