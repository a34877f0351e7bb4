// @module-tag long
// Six learners and four devices learn while things go wrong. A seed fixes the series of faults, though not which
// request each one meets. A test goes on until each of its faults has fired often enough, however slow the machine.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { seededRandom } from "../../model/math/random.ts";
import { SMALL_SPEC } from "../cli/personactl.ts";
import { archiveAt, gatewayTo } from "../served.ts";
import { expectEachRunOnce, verdictsIn } from "./audit.ts";
import { D1_OVERLOADS, D1_TRANSIENTS } from "./d1-errors.ts";
import { startFleet } from "./fleet.ts";
import { useMortalWorker } from "./server.ts";

const server = useMortalWorker();
const [RESULTS, CLAIM] = ["/personas/results", "/personas/jobs/claim"];
const [NIGHTLY, WAKE] = ["0 2 * * *", "*/15 * * * *"];

/**
 * Runs `mischief` on a fleet at work, then lets the fleet finish in peace and audits its archive.
 * `fire(name)` counts a fault, and `fired(names, times)` waits until each has fired so often.
 */
async function survive(name, mischief, rules = { calibrate_every: 40 }) {
  const archive = archiveAt(server.url, name);
  await archive.post("/archives", { name, spec: { ...SMALL_SPEC, rules } });
  const gateway = await gatewayTo(server.url);
  const [verdicts, statuses, counts] = [[], new Set(), new Map()];
  const hear = (request, answer) => {
    verdicts.push(...verdictsIn(request, answer));
    statuses.add(answer?.status);
    // Clients keep quiet for as long as they are asked to.
    if (answer?.headers["retry-after"]) answer.headers["retry-after"] = "0.1";
  };
  gateway.onAnswer = hear;
  const fleet = await startFleet({ url: gateway.url, name });

  await mischief({
    archive,
    gateway,
    verdicts,
    hear,
    random: seededRandom("faults", name),
    fire: (fault) => counts.set(fault, (counts.get(fault) ?? 0) + 1),
    fired: (faults, times) => fleet.until(() => faults.every((fault) => counts.get(fault) >= times)),
    until: fleet.until,
    goOn(runs) {
      const wanted = verdicts.length + runs;
      return fleet.until(() => verdicts.length >= wanted);
    },
  }).finally(() => {
    server.onTrip = gateway.fault = () => undefined;
  });

  await fleet.stop();
  expect(statuses).not.toContain(500);
  return expectEachRunOnce(archive, fleet.played, verdicts);
}

test("a Worker that is killed before, in and after a commit loses no run and doubles none", async () => {
  await survive("killed", async ({ fire, fired, goOn, random }) => {
    for (const [moment, lateMs] of [["after"], ["before", random.between(1, 4)]]) {
      await goOn(40);
      server.onTrip = (trip) => {
        if (trip.cause !== RESULTS || trip.moment !== moment || trip.written === 0) return;
        server.onTrip = () => undefined;
        const kill = () => server.kill() && fire(moment);
        if (lateMs) setTimeout(kill, lateMs);
        else kill();
      };
      await fired([moment], 1);
      await expect(fetch(`${server.url}/health`)).rejects.toThrow();
      await server.restart();
    }
    await goOn(40);
  });
});

test("a Worker that is killed as it seals the ledger of a fleet at work loses no event", async () => {
  await survive("sealing", async ({ archive, fire, fired, goOn }) => {
    // The first kill comes once a stretch has been read, and the second once its segment has been committed.
    for (const cost of ["read", "written"]) {
      await goOn(160);
      server.onTrip = (trip) => {
        if (trip.cause !== WAKE || !(trip[cost] >= 100)) return;
        server.onTrip = () => undefined;
        server.kill();
        fire(cost);
      };
      await archive.post("/personas/calibrate");
      await server.fireCron(WAKE).catch(() => {});
      await fired([cost], 1);
      await server.restart();
    }
    await goOn(110);
    await archive.post("/personas/calibrate");
    await Promise.all([WAKE, WAKE].map(server.fireCron));
    const { segments, faults } = await archive.get("/personas/doctor/chain");
    expect(segments).toBeGreaterThan(0);
    expect(faults).toEqual([]);
  });
});

test("answers that are dropped after the commit lose no run and double none", async () => {
  await survive("dropped", async ({ gateway, verdicts, random, fire, fired, until }) => {
    gateway.fault = ({ path }) => (random.chance(0.3) && fire(path) ? "lost" : undefined);
    await fired([RESULTS, CLAIM], 12);
    await until(() => verdicts.some(({ answer }) => answer.duplicate));
  });
});

test("requests that are repeated and reordered count once", async () => {
  await survive("shuffled", async ({ gateway, random, hear, fire, fired }) => {
    const copies = [];
    const sendCopy = (request) => copies.push(request.resend().then((answer) => hear(request, answer)));
    gateway.fault = async (request) => {
      const fault = random.pick(["twin", "stale copy", "overtaken", "none"]);
      if (request.method !== "POST") return;
      if (fault === "twin") sendCopy(request);
      if (fault === "stale copy")
        sendCopy(random.pick(gateway.requests.filter(({ path }) => path === request.path)));
      if (fault === "overtaken") {
        const place = gateway.requests.length;
        await sleep(random.between(20, 200));
        if (gateway.requests.length === place) return;
      }
      fire(`${fault} ${request.path}`);
    };
    const faults = ["twin", "stale copy", "overtaken"];
    await fired(
      [RESULTS, CLAIM].flatMap((path) => faults.map((fault) => `${fault} ${path}`)),
      6,
    );
    gateway.fault = () => undefined;
    await Promise.all(copies);
  });
});

test("D1's transient errors, before and after the commit, lose no run and double none", async () => {
  await survive("flaky", async ({ random, fire, fired }) => {
    const errors = [...D1_TRANSIENTS, ...D1_OVERLOADS];
    const turns = { before: 0, after: 0 };
    server.onTrip = ({ cause, moment, written }) => {
      if (written === 0 || !random.chance(moment === "before" ? 0.1 : 0.25)) return;
      const error = errors[turns[moment]++ % errors.length];
      fire(`${moment} ${error}`);
      fire(`${moment} ${cause}`);
      return error;
    };
    const atBoth = (names) => names.flatMap((name) => [`before ${name}`, `after ${name}`]);
    await fired(atBoth(errors), 2);
    await fired(atBoth([RESULTS, CLAIM]), 6);
  });
});

test("crons that fire twice at once consume each outcome once, and reclaim each lease once", async () => {
  // In an archive of their own, since a claim would take an expired lease before the wake does.
  const deserted = archiveAt(server.url, "deserted");
  await deserted.post("/archives", { name: deserted.name, spec: SMALL_SPEC });
  const { jobs } = await deserted.post(CLAIM, { worker: "gone", count: 3, lease_s: 1 });

  const fireTwice = async ({ archive, goOn, until }) => {
    await until(() => Date.now() > jobs[0].lease_until_ms);
    for (let calibrations = 0; calibrations < 4; ) {
      await goOn(10);
      await Promise.all([NIGHTLY, NIGHTLY, WAKE, WAKE].map(server.fireCron));
      const { events } = await archive.get("/personas/events?kind=calibration");
      calibrations = events.filter(({ actor }) => actor === "cron").length;
    }
  };
  // On a slow machine, an archive that calibrates itself as results come leaves nothing for the cron.
  await survive("crons", fireTwice, { calibrate_every: 100_000 });
  const reclaimed = (await deserted.events("wake")).flatMap(({ job_ids }) => job_ids);
  expect(reclaimed.sort()).toEqual(jobs.map(({ job_id }) => job_id).sort());
});

test("an epoch that starts between a batch's checks and its commit takes none of that batch", async () => {
  const ledger = await survive("epochs", async ({ archive, verdicts, goOn, fire, fired, until }) => {
    await goOn(40);
    server.onTrip = async ({ cause, moment }) => {
      if (cause !== RESULTS || moment !== "before") return;
      server.onTrip = () => undefined;
      fire(`epoch ${(await archive.post("/personas/epoch")).epoch}`);
    };
    await fired(["epoch 2"], 1);
    await until(() => verdicts.some(({ answer }) => answer.code === "stale_epoch"));
    await until(() => verdicts.filter(({ result }) => result.epoch === 2).length >= 40);
  });
  const start = ledger.find(({ kind }) => kind === "epoch").seq;
  const results = ledger.filter(({ kind }) => kind === "result");
  expect(results.filter(({ seq, data }) => data.epoch !== (seq < start ? 1 : 2))).toEqual([]);
});
