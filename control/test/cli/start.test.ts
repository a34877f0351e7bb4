// @module-tag long
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launch, scratchDir, takePort } from "../processes.ts";

const start = (data, ...flags) => launch(process.execPath, "dist/bin/start.js", "--data", data, ...flags);
const keyIn = (data) => readFileSync(join(data, "key"), "utf8").trim();
const ADDRESS = /http:\/\/127\.0\.0\.1:\d+/;

async function personas(url, data) {
  return (await fetch(`${url}/personas`, { headers: { Authorization: `Bearer ${keyIn(data)}` } })).json();
}

test("bots fill all 12 cells, Ctrl-C stops everything, and the data survives a restart", async () => {
  const data = join(scratchDir(), "données du jeu");
  const first = start(data, "--port", 0, "--runs", 1000);
  const [url] = await first.printed(ADDRESS);
  await first.printed(
    /Utility-Strong #\d+.*12 of 12 cells filled.*12 of 12 filled cells verified.*Still serving/s,
  );
  const before = await personas(url, data);

  first.signalGroup("SIGINT");
  const { output } = await first.ended;
  const link = `/#key=${keyIn(data)}`;
  expect(output).toContain(link);
  expect(output.replaceAll(link, "")).not.toContain(keyIn(data));
  await expect(fetch(url)).rejects.toThrow();
  // A lock that was left would hold up the next start until it went stale.
  expect(readdirSync(data)).not.toContain("lock");

  const second = start(data, "--port", 0, "--runs", 0);
  expect(await personas((await second.printed(ADDRESS))[0], data)).toEqual(before);
});

test.for(["SIGINT", "SIGTERM", "SIGHUP"])(
  "%s to the program alone, in the midst of learning, ends workerd too",
  async (signal) => {
    const run = start(scratchDir(), "--port", 0);
    const [url] = await run.printed(ADDRESS);
    run.child.kill(signal);
    await run.ended;
    await expect(fetch(url)).rejects.toThrow();
  },
);

test("a data folder in use is refused, and a killed owner's is taken over", async () => {
  const data = scratchDir();
  const owner = start(data, "--port", 0, "--runs", 0);
  await owner.printed(/Still serving/);
  expect(await start(data, "--port", 0).ended).toEqual({
    code: 1,
    output: expect.stringContaining("is in use"),
  });

  owner.signalGroup("SIGKILL");
  expect(await start(data, "--port", 0, "--runs", 5, "--exit").ended).toMatchObject({ code: 0 });
});

test("a port in use and a bad flag are refused by name", async () => {
  const { port, close } = await takePort();
  expect(await start(scratchDir(), "--port", port).ended).toEqual({
    code: 1,
    output: expect.stringContaining(`Port ${port} is in use`),
  });
  await close();
  expect(await start(scratchDir(), "--runs", "lots").ended).toEqual({
    code: 1,
    output: expect.stringContaining("--runs"),
  });
});

test("a refused body leaves the connection fit for the next request", async () => {
  const [url] = await start(scratchDir(), "--port", 0, "--runs", 0).printed(ADDRESS);
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  const post = async (path, bytes) => {
    const sent = request(url + path, { method: "POST", agent });
    sent.write(" ".repeat(bytes));
    const [response] = await once(sent.end(), "response");
    await once(response.resume(), "end");
    return response.statusCode;
  };
  expect([
    await post("/personas/result", 5e6),
    await post("/nope", 100),
    await post("/personas/result", 2),
  ]).toEqual([413, 404, 401]);
});

test("an epoch that the arena cannot join is still served, with the reason", async () => {
  const data = scratchDir();
  const first = start(data, "--port", 0, "--runs", 0);
  const [url] = await first.printed(ADDRESS);
  await fetch(`${url}/personas/epoch?key=${keyIn(data)}`, { method: "POST", body: '{"builds": ["1.2"]}' });
  first.signalGroup("SIGINT");
  await first.ended;
  const second = start(data, "--port", 0);
  await second.printed(/stopped learning: build "" is not accepted/);
  await second.printed(/Still serving/);
});
