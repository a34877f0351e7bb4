import { once } from "node:events";
import { createServer } from "node:http";
import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { Api } from "../../client/api.ts";
import { backoffMs } from "../../client/backoff.ts";
import { EpochAnswer } from "../../protocol/epochs.ts";
import { failure, gatewayTo } from "../served.ts";

const FINE = { status: 200, body: '{"ok": true, "epoch": 3}' };

async function answering(...faults) {
  const gateway = await gatewayTo();
  gateway.fault = () => (faults.length > 1 ? faults.shift() : faults[0]);
  const api = new Api(`${gateway.url}/under/`, "key\r\n", "main", 1000);
  return { gateway, api, call: () => api.get("/x", EpochAnswer) };
}

test("a call whose connection was closed is sent again, under the address's own path", async () => {
  const { gateway, call } = await answering("down", FINE);
  expect(await call()).toEqual({ ok: true, epoch: 3 });
  expect(gateway.requests.map(({ path }) => path)).toEqual(["/under/x", "/under/x"]);
});

test("a write that cannot be repeated is not sent down a connection that has just closed", async () => {
  let writes = 0;
  const server = createServer((_, response) => response.end(`{"ok": true, "epoch": ${++writes}}`));
  onTestFinished(() => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const api = new Api(`http://127.0.0.1:${server.address().port}`, "key");
  await api.post("/personas/epoch", {}, EpochAnswer);
  await setImmediate();
  server.closeAllConnections();
  expect(await api.post("/personas/epoch", {}, EpochAnswer)).toEqual({ ok: true, epoch: 2 });
});

test.for([
  ["a dead network", "down", "unavailable", /Cannot reach http/],
  ["silence", "silent", "unavailable", /no answer in 1 s/],
  ["a hotel's login page", { status: 200, body: "<html>" }, "unavailable", /did not answer as/],
  ["a proxy's 404", { status: 404, body: "<html>" }, "unavailable", /answered 404/],
  ["a proxy's 413", { status: 413, body: "<html>" }, "too_large", /answered 413/],
  ["the Worker's refusal", failure(409, "stale_epoch"), "stale_epoch", /Made to fail/],
])("%s is an error with a code and a cause", async ([, fault, code, message]) => {
  const { call } = await answering(fault);
  await expect(call()).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test.for([() => "120", () => new Date(Date.now() + 120_000).toUTCString()])(
  "nothing is sent until Retry-After has passed, in either of its forms",
  async (value) => {
    const { gateway, api, call } = await answering(
      failure(429, "rate_limited", { "Retry-After": value() }),
      FINE,
    );
    for (const _ of [1, 2]) await expect(call()).rejects.toMatchObject({ code: "rate_limited" });
    expect(gateway.requests).toHaveLength(1);
    expect(backoffMs(api, 1, 5000)).toBeGreaterThan(api.quietMs);
    expect(api.quietMs).toBeGreaterThan(60_000);
  },
);

test("the backoff doubles up to its cap", () => {
  const api = new Api("http://127.0.0.1", "key");
  for (const [failures, full] of [
    [1, 500],
    [3, 2000],
    [2000, 5000],
  ]) {
    expect(backoffMs(api, failures, 5000)).toSatisfy((ms) => ms >= full / 2 && ms <= full + 10);
  }
});

test("a bad address or key is refused without being quoted", () => {
  expect(() => new Api("localhost:8787?key=s3cret", "key")).toThrow(/^url must be an address that[^3]*$/);
  expect(() => new Api("http://127.0.0.1", "s3c\nret")).toThrow(/^key must be printable[^3]*$/);
});
