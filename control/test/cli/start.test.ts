import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launch, scratchDir, takePort } from "./processes.ts";

const start = (data, ...flags) => launch(process.execPath, "dist/bin/start.js", "--data", data, ...flags);
const ADDRESS = /http:\/\/127\.0\.0\.1:\d+/;

async function personas(url, data) {
  const key = readFileSync(join(data, "key"), "utf8").trim();
  return (await fetch(`${url}/personas`, { headers: { Authorization: `Bearer ${key}` } })).json();
}

test("bots fill all 12 cells, Ctrl-C stops everything, and the data survives a restart", async () => {
  const data = join(scratchDir(), "données du jeu");
  const first = start(data, "--port", 0, "--runs", 600, "--seed", 1);
  const [url] = await first.printed(ADDRESS);
  await first.printed(/Utility-Strong #\d+.*12 of 12 cells filled.*Still serving/s);
  const before = await personas(url, data);

  first.signalGroup("SIGINT");
  const { output } = await first.ended;
  expect(output).not.toContain(readFileSync(join(data, "key"), "utf8").trim());
  await expect(fetch(url)).rejects.toThrow();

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
