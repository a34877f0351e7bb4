import { createExecutionContext } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { beforeAll, expect, test } from "vitest";
import files from "#console-files";
import { app, routes } from "../../src/app.ts";
import worker from "../../src/index.ts";
import { call, newArchive } from "../harness.ts";
import { newKey, openFeed, revokeElsewhere, ticketFor } from "./keys.ts";

const SCOPES = ["read", "learn", "admin"];

/** Written out apart from the routes, so that a new route or a changed rule fails until it is agreed here. */
const RULES = {
  "read learn admin": [
    "GET /personas",
    "GET /personas/spec",
    "GET /personas/judges",
    "GET /keys/self",
    "GET /personas/questions/:id/spec",
  ],
  "learn admin": [
    "POST /personas/restart",
    "POST /personas/result",
    "POST /personas/results",
    "POST /personas/jobs/claim",
    "POST /personas/jobs/heartbeat",
    "POST /personas/jobs/release",
  ],
  "read admin": [
    "GET /personas/genomes/:genome_hash",
    "GET /personas/events",
    "GET /personas/fleet",
    "GET /personas/workers",
    "GET /personas/exclusions",
    "GET /personas/doctor/calibration",
    "GET /personas/doctor/statistics",
    "GET /personas/doctor/ledger",
    "GET /personas/doctor/chain",
    "GET /doctor/migrations",
    "GET /doctor/storage",
    "GET /personas/epochs",
    "GET /personas/findings",
    "GET /personas/questions",
    "GET /personas/questions/:id",
    "GET /personas/runs/:job_id",
    "GET /personas/backup",
    "GET /personas/backup/rows",
    "GET /personas/backup/changes",
    "GET /personas/backup/ledger",
    "GET /personas/overview",
    "GET /personas/progress",
    "POST /personas/ticket",
    "GET /archives",
    "GET /priors",
    "GET /compare",
    "GET /snapshots",
    "GET /snapshots/:id",
    "GET /snapshots/:id/download",
    "GET /replays",
    "GET /replays/:id",
    "GET /replays/:id/steps",
    "GET /experiments",
    "GET /experiments/:id",
  ],
  admin: [
    "POST /personas/epoch",
    "POST /personas/epoch/accept",
    "POST /personas/seeds",
    "POST /personas/pin",
    "DELETE /personas/pin",
    "POST /personas/calibrate",
    "POST /personas/questions",
    "POST /personas/questions/:id/trials",
    "POST /personas/questions/:id/report",
    "GET /personas/questions/:id/setup",
    "POST /personas/questions/:id/setup",
    "DELETE /personas/questions/:id",
    "POST /personas/exclusions",
    "DELETE /personas/exclusions/:id",
    "POST /personas/doctor/repair",
    "DELETE /doctor/spare-segments",
    "POST /personas/judges/:id/approve",
    "POST /personas/judges/:id/rollback",
    "POST /archives",
    "DELETE /archives/:name",
    "POST /snapshots",
    "POST /snapshots/import",
    "POST /snapshots/:id/fork",
    "DELETE /snapshots/:id",
    "POST /restores",
    "POST /restores/:id/parts",
    "POST /restores/:id/finish",
    "DELETE /restores/:id",
    "POST /replays",
    "DELETE /replays/:id",
    "POST /experiments",
    "POST /experiments/:id/run",
    "DELETE /experiments/:id",
    "POST /keys",
    "GET /keys",
    "DELETE /keys/:id",
  ],
};
const CLOSED_TO_HELD_KEYS = [
  "GET /priors",
  "GET /doctor/storage",
  "DELETE /doctor/spare-segments",
  "POST /restores",
  "POST /restores/:id/parts",
  "POST /restores/:id/finish",
  "DELETE /restores/:id",
  "POST /archives",
  "DELETE /archives/:name",
  "POST /snapshots/import",
  "POST /snapshots/:id/fork",
];
const CONSOLE = Object.keys(files).map((name) => (name === "index.html" ? "" : name));
const OPEN = ["health", "openapi.json", "spec.schema.json", ...CONSOLE].map((name) => `GET /${name}`);
const BY_TICKET = "GET /live";
/** A browser sends no key with it. */
const PREFLIGHT = "OPTIONS /*";

const KEYED = Object.entries(RULES).flatMap(([scopes, names]) =>
  names.map((name) => ({ name, scopes: scopes.split(" ") })),
);

// The first request that needs `main` creates it, whatever its key.
beforeAll(() => call("GET", "/personas"));

function ask(name, archive, key) {
  const [method, path] = name.split(" ");
  const filled = path.replace(":genome_hash", "0123456789abcdef").replace(/:\w+/, "999");
  return call(method, `${filled}?archive=${archive}`, { key });
}

test("every route that the Worker serves has a rule here", () => {
  const served = app.routes.filter(({ method, path }) => `${method} ${path}` !== "ALL /*");
  expect([...new Set(served.map(({ method, path }) => `${method} ${path}`))].sort()).toEqual(
    [...KEYED.map(({ name }) => name), ...OPEN, BY_TICKET, PREFLIGHT].sort(),
  );
});

test.for(SCOPES.flatMap((scope) => [false, true].map((isHeld) => ({ scope, isHeld }))))(
  "a $scope key, held to an archive: $isHeld, gets what the rules say of every route",
  async ({ scope, isHeld }) => {
    const archive = await newArchive();
    const made = await newKey(scope, isHeld ? archive : undefined);
    for (const { name, scopes } of KEYED) {
      const isAllowed = scopes.includes(scope) && !(isHeld && CLOSED_TO_HELD_KEYS.includes(name));
      const { status, cost } = await ask(name, archive.name, made.key);
      expect(isAllowed ? [200, 400, 404] : [403], name).toContain(status);
      if (!isAllowed || scope === "read") expect(cost.written, name).toBe(0);
    }
    for (const name of OPEN) {
      const request = new Request(`http://worker.test${name.slice("GET ".length)}?key=${made.key}`);
      expect((await worker.fetch(request, env, createExecutionContext())).status, name).toBe(200);
    }
    expect((await openFeed(await ticketFor(archive, made))).status).toBe(scope === "learn" ? 401 : 101);
    expect((await openFeed(made.key)).status).toBe(401);
  },
);

test("a held key gets one refusal from every route of another archive, whether or not that exists", async () => {
  const [own, other] = [await newArchive(), await newArchive()];
  const { key } = await newKey("admin", own);
  const error = `This key is held to one archive, so archive must be ${own.name}.`;
  for (const { name } of KEYED.filter((rule) => rule.name.includes(" /personas"))) {
    for (const archive of [other.name, "absent", ""]) {
      expect(await ask(name, archive, key), name).toMatchObject({
        status: 403,
        body: { code: "forbidden", error },
        cost: { trips: 1, written: 0 },
      });
    }
  }
});

test("a key that another isolate revoked gets 401 from every route, and writes nothing", async () => {
  const archive = await newArchive();
  for (const { name } of KEYED) {
    const made = await newKey("admin");
    await revokeElsewhere(made);
    const { status, cost } = await ask(name, archive.name, made.key);
    expect([status, cost.written], name).toEqual([401, 0]);
  }
});

test("OpenAPI gives each route's scopes", async () => {
  const { paths } = (await call("GET", "/openapi.json")).body;
  for (const { method, path } of routes) {
    const { scopes } = KEYED.find(
      ({ name }) => name === `${method.toUpperCase()} ${path.replace(/{(\w+)}/, ":$1")}`,
    );
    expect(paths[path][method].security.flatMap(({ bearer = [] }) => bearer)).toEqual(scopes);
  }
});
