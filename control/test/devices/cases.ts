// The rules of the queue and of verdicts, which every client keeps. Each has a test file of its own that runs these.
import { readFileSync, truncateSync } from "node:fs";
import { describe, expect } from "vitest";
import { meetingOf } from "../../model/versus.ts";
import { deskFor } from "../cli/personactl.ts";
import { archiveAt, failure, gatewayTo, onResults, useWorker } from "../served.ts";
import { copyWaiting, startDevice } from "./puppets.ts";

const fates = (verdicts) => verdicts.map(({ result, code, status }) => [result?.survival_s, code ?? status]);
const accepted = (...scores) => scores.map((score) => [score, "accepted"]);
const holds = ({ body }, score) => JSON.parse(body).results.some((result) => result.survival_s === score);
const scoresIn = async (archive) => (await archive.events("result")).map((result) => result.survival_s);
const noFault = () => undefined;
const soon = (read) => expect.poll(read, { timeout: 60_000 });

export function describeRules(client) {
  const { test } = client;
  const newArchive = useWorker();

  async function online(settings) {
    const archive = await newArchive();
    const device = await startDevice(client, archive, settings);
    const sent = (path) => device.gateway.requests.filter((request) => request.path === path);
    return { archive, device, gateway: device.gateway, sent };
  }

  /** A device that has seen the archive, and has since played `scores` offline. */
  async function offlineWith(scores, settings) {
    const setup = await online(settings);
    await setup.device.refresh();
    setup.gateway.fault = () => ({ status: 502 });
    return { ...setup, given: await setup.device.play(...scores) };
  }

  describe("a waiting result", () => {
    test("survives kill -9, and its verdict goes to the run that earned it", async () => {
      const { archive, device, gateway, given } = await offlineWith([1, 2, 3]);
      expect(given.map(({ status }) => status)).toEqual(["queued", "queued", "queued"]);
      await device.kill();
      expect(device.waiting().map((path) => JSON.parse(readFileSync(path, "utf8")))).toMatchObject(
        [1, 2, 3].map((survival_s) => ({ format: 1, result: { survival_s } })),
      );

      device.start();
      const latest = await device.startRun();
      gateway.fault = noFault;
      const own = await device.finish(latest, 4);
      expect(own).toMatchObject({ run_id: latest.id, result: { survival_s: 4 } });
      expect(device.verdicts).toMatchObject(
        [...given, own].map(({ run_id }) => ({ run_id, status: "accepted" })),
      );
      expect(new Set(device.verdicts.map(({ result }) => result.worker)).size).toBe(1);
      expect([await scoresIn(archive), device.waiting()]).toEqual([[1, 2, 3, 4], []]);
    });

    test("counts once when the device is killed after the Worker took it", async () => {
      const { archive, device, gateway } = await offlineWith([1, 2]);
      await new Promise((resolve) => {
        gateway.fault = async (request) => {
          await request.resend();
          resolve();
          return "silent";
        };
      });
      await device.kill();
      gateway.fault = noFault;
      device.start();
      await soon(() => device.verdicts).toMatchObject([1, 2].map(() => ({ answer: { duplicate: true } })));
      expect(await scoresIn(archive)).toEqual([1, 2]);
    });

    test("is sent again unasked when its answer is lost, and counts once", async () => {
      const { archive, device, gateway } = await online();
      gateway.fault = onResults(() => "lost");
      expect(await device.play(8)).toMatchObject([{ status: "queued" }]);
      gateway.fault = noFault;
      await soon(() => device.verdicts).toMatchObject([{ status: "accepted", answer: { duplicate: true } }]);
      expect(await scoresIn(archive)).toEqual([8]);
    });

    test("outlasts a failing Worker, a refused key, a proxy's page and another server's JSON, each told of once", async () => {
      const { archive, device, gateway } = await offlineWith([1, 2]);
      device.troubles.length = 0;
      for (const fault of [
        failure(500, "internal"),
        failure(401, "unauthorized"),
        failure(404, "not_found"),
        { status: 200, body: "<html>Sign in to the café's Wi-Fi</html>" },
        { status: 400, body: "<html>Bad request</html>" },
        { status: 302, headers: { Location: "/login" } },
        { status: 200, body: '{"ok":true,"results":[]}' },
        { status: 200, body: '{"ok":true,"results":[7]}' },
        { status: 200, body: "" },
      ]) {
        gateway.fault = () => fault;
        for (let tries = 0; tries < (fault.status === 500 ? 8 : 2); tries++)
          expect(await device.flush()).toBe(2);
      }
      expect(device.troubles).toEqual(["internal", "unauthorized", "not_found", "unavailable"]);
      gateway.fault = noFault;
      expect(await device.flush()).toBe(0);
      expect((await scoresIn(archive)).sort()).toEqual([1, 2]);
    });

    const addonTest = test.skipIf(!client.isAddon);
    addonTest(
      "follows a restore to another Worker, and is told of and kept for any other archive",
      async () => {
        const { archive, device, gateway } = await offlineWith([1, 2]);
        async function moveTo(url, { name }) {
          await device.kill();
          gateway.fault = noFault;
          device.troubles.length = 0;
          device.start({ url, archive: name });
          await device.refresh();
          await device.flush();
          return { troubles: device.troubles, waiting: device.waiting().length };
        }
        const restored = archiveAt(archive.url, `${archive.name}-restored`);
        const desk = deskFor(archive);
        await desk.run("backup", "saved");
        await desk.run("restore", "saved", restored.name);
        const elsewhere = await gatewayTo(archive.url);

        const kept = { troubles: ["storage"], waiting: 2 };
        expect(await moveTo(elsewhere.url, await newArchive())).toEqual(kept);
        expect(await moveTo(gateway.url, restored)).toEqual(kept);
        expect(await moveTo(elsewhere.url, restored)).toEqual({ troubles: [], waiting: 0 });
        expect([fates(device.verdicts), await scoresIn(restored)]).toEqual([accepted(1, 2), [1, 2]]);
      },
    );

    test("outlasts a refusal that only a later Worker knows", async () => {
      const { device, gateway } = await offlineWith([1]);
      gateway.fault = () => failure(423, "archive_frozen");
      expect([await device.flush(), device.verdicts]).toEqual([1, []]);
    });

    test("is not sent until Retry-After has passed, not even for a new run", async () => {
      const { device, gateway } = await offlineWith([]);
      // Reads go two at a time, so one could still be on its way when the other is refused.
      gateway.fault = onResults(() => failure(429, "rate_limited", { "Retry-After": "3600" }));
      await device.play(1);
      const requests = gateway.requests.length;
      expect(await device.startRun()).toMatchObject({ source: "local" });
      expect([await device.flush(), gateway.requests.length]).toEqual([1, requests]);
    });

    test("is sent unasked once Retry-After has passed", async () => {
      const { device, gateway, sent } = await online();
      const faults = [failure(503, "unavailable", { "Retry-After": "0.1" })];
      gateway.fault = onResults(() => faults.shift());
      await device.play(1);
      await soon(() => fates(device.verdicts)).toEqual(accepted(1));
      expect(sent("/personas/results")).toHaveLength(2);
    });
  });

  describe("a dropped result", () => {
    test.for([
      [{}, 50],
      [{ queue_limit: 3 }, 3],
    ])("with %j, is the oldest beyond %i", async ([settings, kept]) => {
      const scores = [...Array(kept + 2).keys()];
      const { archive, device, gateway } = await offlineWith([0], settings);
      await device.kill();
      copyWaiting(device.waiting()[0], scores.slice(1, -2));
      device.start();
      await device.play(...scores.slice(-2));
      gateway.fault = noFault;
      await device.flush();
      expect(fates(device.verdicts)).toEqual(
        scores.map((score) => [score, score < 2 ? "queue_full" : "accepted"]),
      );
      expect(await scoresIn(archive)).toEqual(scores.slice(2));
    });

    test("is one that is damaged, out of range or of an ended epoch, and it holds back no other", async () => {
      const { archive, device, gateway } = await offlineWith([1, -5, 2, 3]);
      await device.kill();
      truncateSync(device.waiting()[2], 40);
      gateway.fault = noFault;
      device.start();
      const run = await device.startRun();
      await archive.post("/personas/epoch");
      await device.finish(run, 9);
      expect(fates(device.verdicts)).toEqual([
        [undefined, "unreadable"],
        ...accepted(1),
        [-5, "invalid"],
        ...accepted(3),
        [9, "stale_epoch"],
      ]);
      expect(device.verdicts[2].reason).toContain("between 0 and 86400");
    });

    test("is one that a later Worker refuses with a code of its own", async () => {
      const { device, gateway } = await offlineWith([1, 2]);
      gateway.onAnswer = (_request, answer) => {
        const { results } = JSON.parse(answer.body);
        results[0] = { ok: false, code: "too_lucky", error: "Nobody is that lucky." };
        answer.body = JSON.stringify({ ok: true, results });
      };
      gateway.fault = noFault;
      expect(await device.flush()).toBe(0);
      expect(device.verdicts).toMatchObject([
        { code: "too_lucky", reason: "Nobody is that lucky." },
        { status: "accepted" },
      ]);
    });

    test.for([
      ["too_large", { status: 413, body: "<html>" }],
      ["internal", failure(500, "internal")],
    ])("is one that makes any batch fail as %s while others pass", async ([code, fault]) => {
      const { archive, device, gateway } = await offlineWith([1, 666, 2]);
      gateway.fault = onResults((request) => (holds(request, 666) ? fault : undefined));
      await device.play(3, 4, 5);
      expect(await device.flush()).toBe(0);
      expect((await scoresIn(archive)).sort()).toEqual([1, 2, 3, 4, 5]);
      expect(fates(device.verdicts.filter((verdict) => verdict.code))).toEqual([[666, code]]);
    });
  });

  test("in a game of two sides, only a leased run learns, and bots are drawn from the mix of their skill", async () => {
    const { archive, device, gateway } = await online();
    const opponents = [
      { name: "Rare", genome: { v: 1, genes: { w_tank: 1 } }, share: 1 },
      { name: "Never", genome: { v: 1 }, share: 0 },
      { name: "Weak", genome: { v: 1 }, share: 1e6, skill: "weak" },
    ];
    await archive.post("/personas/epoch", { spec: { versus: { opponents } } });
    const { spec } = await archive.get("/personas/spec");
    const run = await device.startRun();
    if (client.hasOneSide)
      expect(await device.finish(run, 1)).toMatchObject({
        status: "skipped",
        reason: expect.stringContaining("two sides"),
      });
    else {
      expect(run).toMatchObject({ source: "server", ...meetingOf(spec, run.cell, run.seed) });
      expect(await device.finish(run, 1)).toMatchObject({ status: "accepted" });
    }
    gateway.fault = () => ({ status: 502 });
    const offline = await device.startRun();
    expect(await device.finish(offline, 2)).toMatchObject({ status: "skipped" });
    if (client.hasOneSide) return;
    expect(offline.opponent.genome.genes).toHaveProperty("w_tank");
    expect(await device.draw("strong", 8)).toMatchObject(
      Array(8).fill({ name: "Rare", genome: { genes: { w_tank: 1 } } }),
    );
    expect(await device.draw("weak", 8)).toMatchObject(Array(8).fill({ name: "Weak", skill: "weak" }));
  });

  describe("the tick limit", () => {
    const cutOff = () => ({ status: 502 });

    test("of the spec comes with every run, leased or picked from the cache after a restart", async () => {
      const { archive, device, gateway } = await online();
      await archive.post("/personas/epoch", { spec: { rules: { max_ticks: 700 } } });
      expect(await device.startRun()).toMatchObject({ source: "server", max_ticks: 700 });
      await device.kill();
      gateway.fault = cutOff;
      device.start();
      expect(await device.startRun()).toMatchObject({ source: "local", max_ticks: 700 });
    });

    test("of a game that picks its own runs becomes the epoch's, by one claim in each epoch", async () => {
      const { archive, device, gateway, sent } = await online({ claim: false, max_ticks: 500 });
      const own = { source: "local", max_ticks: 500 };
      expect([await device.startRun(), await device.startRun()]).toMatchObject([own, own]);
      await archive.post("/personas/epoch");
      expect(await device.startRun()).toMatchObject(own);
      expect(await archive.get("/personas/spec")).toMatchObject({ epoch: 2, max_ticks: 500 });
      expect(sent("/personas/jobs/claim").map(({ body }) => JSON.parse(body).only)).toEqual([
        "limit",
        "limit",
      ]);
      gateway.fault = cutOff;
      expect(await device.startRun()).toMatchObject(own);
    });

    test("of a game is refused where the epoch has another or none, offline too, and nothing is posted", async () => {
      const { archive, device, gateway, sent } = await online({ max_ticks: 500 });
      for (const max_ticks of [700, undefined]) {
        await archive.post("/personas/epoch");
        await archive.post("/personas/jobs/claim", { worker: "first", only: "limit", max_ticks });
        for (const fault of [noFault, cutOff]) {
          gateway.fault = fault;
          const run = await device.startRun();
          expect(run).toMatchObject({ source: "fallback", max_ticks: 500 });
          expect(await device.finish(run, 1)).toMatchObject({
            status: "skipped",
            reason: expect.stringMatching(/tick.*500|500.*tick/),
          });
        }
      }
      expect(device.troubles).toContain("conflict");
      expect([device.waiting(), sent("/personas/results")]).toEqual([[], []]);
    });
  });

  describe("a run", () => {
    test("is posted once under its job, however often it is ended", async () => {
      const { archive, device } = await online({ build: "1.2", worker: "w" });
      const run = await device.startRun();
      const verdict = await device.finish(run, 12.5);
      expect([run.source, verdict]).toMatchObject([
        "server",
        { run_id: run.id, status: "accepted", answer: { samples: 1 } },
      ]);
      expect([await device.finish(run, 99), await device.cancel(run, "late")]).toEqual([verdict, verdict]);
      expect(device.verdicts).toEqual([verdict]);
      const [{ job_ids }] = await archive.events("claim");
      expect(await archive.events("result")).toMatchObject([
        {
          job_id: job_ids[0],
          target_cell: run.cell,
          seed: `${run.seed}`,
          survival_s: 12.5,
          build: "1.2",
          worker: "w",
        },
      ]);
    });

    test("that is cancelled posts nothing, and its job goes back unblamed", async () => {
      const { archive, device } = await online({ worker: "w" });
      const run = await device.startRun();
      const cancelled = { run_id: run.id, status: "cancelled", reason: "take-over" };
      expect([await device.cancel(run, "take-over"), await device.finish(run, 5)]).toEqual([
        cancelled,
        cancelled,
      ]);
      expect([device.verdicts, await scoresIn(archive)]).toEqual([[cancelled], []]);
      expect(await archive.events("release")).toEqual([
        { worker: "w", job_ids: [expect.any(String)], retired: [] },
      ]);
      expect((await device.startRun()).seed).toBe(run.seed);
    });

    test("is cancelled and handed back when the client closes", async () => {
      const { archive, device } = await online();
      await device.startRun();
      await device.close();
      expect(device.verdicts).toMatchObject([{ status: "cancelled" }]);
      expect(await archive.events("release")).toHaveLength(1);
    });

    test("is skipped on a device that has never seen the archive, and for a build that the epoch refuses", async () => {
      const { archive, device, gateway } = await online({ build: "old" });
      await archive.post("/personas/epoch", { builds: ["new"] });
      gateway.fault = () => ({ status: 502 });
      await device.play(1);
      gateway.fault = noFault;
      await device.play(2);
      expect(device.verdicts).toMatchObject(
        ["never seen the archive", '"old"'].map((why) => ({
          status: "skipped",
          reason: expect.stringContaining(why),
        })),
      );
      expect([device.troubles, device.waiting()]).toEqual([["unavailable", "stale_build"], []]);
    });
  });
}
