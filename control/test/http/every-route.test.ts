import { describe, expect, test, vi } from "vitest";
import { routes } from "../../src/app.ts";
import { ask, SHEET } from "../asking/question.ts";
import { call, genome, interceptedD1, KEY, newArchive } from "../harness.ts";
import { download, snapshotOf } from "../lab/lab.ts";

const pathOf = (route) => route.path.replace(/{\w+}/, "0123456789abcdef");

describe.for(routes.map((route) => [route.method.toUpperCase(), pathOf(route), route]))(
  "%s %s",
  ([method, path, route]) => {
    test("needs the key, and touches no data without it", async () => {
      for (const key of ["", "wrong", `${KEY}0`]) {
        const answer = await call(method, path, { key });
        expect(answer).toMatchObject({
          status: 401,
          body: { ok: false, code: "unauthorized" },
          cost: { trips: 0 },
        });
        expect(answer.headers.get("Access-Control-Allow-Origin")).toBe("*");
      }
    });

    test("says how to set CONTROL_KEY when there is none", async () => {
      vi.spyOn(console, "error").mockImplementation(() => {});
      const { status, body, headers } = await call(method, path, { bindings: { CONTROL_KEY: "" } });
      expect([status, body.code, headers.get("Retry-After")]).toEqual([503, "unavailable", "5"]);
      expect(body.error).toContain("wrangler secret put CONTROL_KEY");
    });

    test("is in the OpenAPI document", async () => {
      const { paths } = (await call("GET", "/openapi.json", { key: "" })).body;
      expect(paths[route.path][route.method].summary).toBe(route.summary);
    });
  },
);

test("every route's answer fits its published schema", async () => {
  const archive = await newArchive();
  const { genome_hash } = await archive.play([1, 2, 3, 4]);
  await archive.play([1], { genome: genome(2), job_id: "own" });
  const key = { name: "spare", scope: "read" };
  const { id: keyId } = await archive.post("/keys", key);
  const [question, unwanted] = [await ask(archive), await ask(archive)];
  const bodies = {
    "/personas/questions": { kind: "tune", builds: [] },
    [`${question.path}/trials`]: { trials: [question.trial(0, 0)], after: 0 },
    [`${question.path}/setup`]: { setup: {} },
    [`${question.path}/report`]: { runs: 0, report: {}, sheet: SHEET },
    "/keys": key,
    "/personas/result": archive.run(),
    "/personas/results": { results: [archive.run(), {}] },
    "/personas/seeds": { seeds: [{ cell: "tank:weak", genome: genome(3) }] },
    "/personas/restart": { restart: true },
    "/personas/pin": { cell: "tank:weak", genome_hash },
    "/personas/jobs/claim": { worker: "w", count: 3 },
    "/personas/jobs/heartbeat": { worker: "w", job_ids: ["x"] },
    "/personas/jobs/release": { worker: "w", job_ids: ["x"] },
    "/personas/exclusions": { worker: "nobody", reason: "a test" },
    "/archives": { name: "spare" },
    "/snapshots": { name: "second" },
    "/snapshots/import?name=imported": await download(await snapshotOf(archive)),
    "/snapshots/1/fork": { name: "forked" },
    "/replays": { snapshot_id: 2 },
    "/experiments": { snapshot_id: 2 },
  };
  // A restore needs a backup's parts in their order. The command checks those answers, and cli/backup.test.ts runs it.
  for (const route of routes.filter(({ path }) => !path.startsWith("/restores"))) {
    const path = route.path
      .replace("{job_id}", "own")
      .replace(/backup\/\w+/, "$&?since=0&until=1")
      .replace("ledger?", "ledger?after=0&")
      .replace("{genome_hash}", genome_hash)
      .replace("{name}", "spare")
      .replace("/import", "/import?name=imported")
      .replace("/compare", `/compare?a=main&b=${archive.name}`)
      .replace("experiments/{id}", "experiments/2")
      .replace("keys/{id}", `keys/${keyId}`)
      .replace("questions/{id}", `questions/${(route.method === "delete" ? unwanted : question).id}`)
      .replace("{id}", "1");
    const { body } = await archive.request(
      route.method.toUpperCase(),
      path,
      route.method === "post" ? bodies[path] : undefined,
    );
    expect(route.answer.parse(body), path).toEqual(body);
  }
});

test("OpenAPI says which fields of a result are required", async () => {
  const { components } = (await call("GET", "/openapi.json", { key: "" })).body;
  expect(components.schemas.Result.required).toEqual(["epoch", "cell", "genome", "seed", "finder"]);
});

test("the key may come in the query or the body, and is never stored", async () => {
  const archive = await newArchive();
  expect((await archive.request("GET", `/personas?key=${KEY}`, undefined, { key: "" })).status).toBe(200);
  expect(
    (await archive.request("POST", "/personas/result", archive.run({ key: KEY }), { key: "" })).status,
  ).toBe(200);
  expect((await archive.request("POST", "/personas/epoch", { key: KEY }, { key: "" })).status).toBe(200);
  expect(JSON.stringify(await archive.events())).not.toContain(KEY);
});

test("a broken body with the key in it is reported as broken, without the key", async () => {
  for (const body of [`{"key":"${KEY}","gold":nan}`, `{"key":${KEY}}`]) {
    const answer = await call("POST", "/personas/result", { key: "", body });
    expect(answer.status).toBe(400);
    expect(answer.body.error).not.toContain(KEY.slice(0, 6));
  }
});

test("an unexpected failure is opaque to the caller, and logged without the key", async () => {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  const DB = interceptedD1(() => Promise.reject(new Error("secret detail")));
  const { status, body } = await call("GET", `/personas?key=${KEY}`, { bindings: { DB } });
  expect([status, body]).toEqual([
    500,
    { ok: false, code: "internal", error: "Something went wrong on the server." },
  ]);
  expect(log.mock.lastCall[0]).toContain("secret detail");
  expect(log.mock.lastCall[0]).not.toContain(KEY);
});

test("/health needs no key, and says whether the Worker has one", async () => {
  expect((await call("GET", "/health", { key: "" })).body).toMatchObject({ ok: true, configured: true });
  const bare = await call("GET", "/health", { key: "", bindings: { CONTROL_KEY: undefined } });
  expect(bare).toMatchObject({ status: 200, body: { configured: false } });
});

test("an unknown route or archive is a 404 in the usual shape", async () => {
  for (const [method, path] of [
    ["GET", "/nope"],
    ["PUT", "/personas"],
    ["GET", "/personas?archive=nope"],
  ]) {
    expect(await call(method, path)).toMatchObject({ status: 404, body: { ok: false, code: "not_found" } });
  }
});

test("a page on another origin may send the key and read the cost and the ETag", async () => {
  const headers = {
    Origin: "https://game.example",
    "Access-Control-Request-Method": "DELETE",
    "Access-Control-Request-Headers": "authorization,if-none-match",
  };
  const preflight = await call("OPTIONS", "/personas/pin", { key: "", headers });
  expect(preflight.status).toBe(204);
  expect(preflight.headers.get("Access-Control-Allow-Headers")).toBe("authorization,if-none-match");
  expect(preflight.headers.get("Access-Control-Allow-Methods")).toContain("DELETE");
  expect(preflight.headers.has("Access-Control-Allow-Credentials")).toBe(false);
  const exposed = (await call("GET", "/personas")).headers.get("Access-Control-Expose-Headers");
  expect(exposed).toBe("ETag,Retry-After,X-D1-Trips,X-D1-Rows-Read,X-D1-Rows-Written");
});

test.for([`/personas?archive=main?key=${KEY}`, `/personas&key=${KEY}`, `/personas/genomes/0&key=${KEY}`])(
  "mistyped URL %# does not get its key echoed",
  async (path) => {
    const { body } = await call("GET", path);
    expect(body.error).toContain("key=…");
    expect(body.error).not.toContain(KEY);
  },
);
