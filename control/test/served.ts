// For tests in Node: the built Worker on real workerd, and a gateway in front of it that can fail.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { serveWorker } from "../cli/server/local-worker.ts";

export const KEY = "5ec2e7c0ffee";

/** The Worker that an earlier file left as good as new. It ends with this process. */
let spare;
let archives = 0;

/** One Worker for a test file. Each test takes an archive of its own from it. */
export function useWorker() {
  let worker;
  beforeAll(async () => {
    [worker, spare] = [spare, undefined];
    worker ??= await serveWorker({ key: KEY });
  });
  afterAll(async () => {
    if (!spare && (await tidy(worker.url))) spare = worker;
    else await worker.stop();
  });
  return async (spec) => {
    const archive = archiveAt(worker.url, `test-${++archives}`);
    const created = await archive.post("/archives", { name: archive.name, spec });
    if (!created.ok) throw new Error(created.error);
    return archive;
  };
}

/** Deletes the tests' archives. It gives false if the Worker holds more than those, which a later file would trip over. */
async function tidy(url) {
  const main = archiveAt(url, "main");
  const [{ keys }, { snapshots }, { events }, listing] = await Promise.all([
    main.get("/keys"),
    archiveAt(url, "").get("/snapshots"),
    main.get("/personas/events?last=2"),
    main.get("/archives"),
  ]);
  const names = listing.archives.map(({ name }) => name).filter((name) => name !== "main");
  if (keys.length > 0 || snapshots.length > 0 || events.length > 1) return false;
  for (const name of names) await fetch(`${url}/archives/${name}?key=${KEY}`, { method: "DELETE" });
  return true;
}

export function archiveAt(url, name) {
  const call = async (method, path, body) => {
    const address = `${url}${path}${path.includes("?") ? "&" : "?"}archive=${name}&key=${KEY}`;
    return (await fetch(address, { method, body: JSON.stringify(body) })).json();
  };
  return {
    url,
    name,
    get: (path) => call("GET", path),
    post: (path, body = {}) => call("POST", path, body),
    delete: (path) => call("DELETE", path),
    /** The data of every event of one kind. */
    async events(kind) {
      const all = [];
      for (let after = 0; ; ) {
        const { events, next } = await call("GET", `/personas/events?kind=${kind}&after=${after}`);
        if (events.length === 0) return all;
        all.push(...events.map((event) => event.data));
        after = next;
      }
    },
    /** Posts the runs that make a genome a cell's elite. */
    crown(cell, genes, survival_s = 100, epoch = 1) {
      const run = (seed) => ({ epoch, cell, genome: { v: 1, genes }, seed, survival_s, finder: "soak" });
      return call("POST", "/personas/results", { results: [1, 2, 3, 4].map(run) });
    },
  };
}

/**
 * Passes requests on to `target`, and lists them in `requests`. `fault` sees each `{method, path, body}` first, and
 * may give "down" to cut the connection, "lost" to cut it after the Worker has acted, "silent" never to answer, or
 * a `{status, headers, body}` of its own. A request's `resend()` passes it on once more. `onAnswer` sees a request
 * and the Worker's answer just before that goes back, and may change it.
 */
export async function gatewayTo(target) {
  const gateway = { requests: [], fault: () => undefined, onAnswer() {} };
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = await text(request).catch(() => "");
    const { host, connection, "content-length": _, ...passed } = headers;
    const resend = () => pass(target + url, { method, headers: passed, body: body || undefined });
    const seen = { method, path: url.split("?")[0], body, at: Date.now(), resend };
    gateway.requests.push(seen);
    const fault = await gateway.fault(seen);
    if (fault === "silent") return;
    if (fault === "down") return request.socket.destroy();
    if (fault?.status) return response.writeHead(fault.status, fault.headers).end(fault.body);

    const answer = await resend();
    if (!answer || fault === "lost") return request.socket.destroy();
    gateway.onAnswer(seen, answer);
    response.writeHead(answer.status, answer.headers).end(answer.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(gateway, { url: `http://127.0.0.1:${server.address().port}` });
}

/** Gives nothing if the Worker did not answer in full. */
async function pass(url, request) {
  try {
    const answer = await fetch(url, request);
    const kept = [...answer.headers].filter(([name]) => !/^(content|transfer)-(encoding|length)$/.test(name));
    return { status: answer.status, headers: Object.fromEntries(kept), body: await answer.text() };
  } catch {
    return undefined;
  }
}

/** A fault that answers as the Worker does. */
export function failure(status, code, headers = {}) {
  return { status, headers, body: JSON.stringify({ ok: false, code, error: `Made to fail with ${code}.` }) };
}

/** A fault for the posting of results alone. */
export function onResults(fault) {
  return (request) => (request.path === "/personas/results" ? fault(request) : undefined);
}
