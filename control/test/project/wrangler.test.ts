// @module-tag long
import { expect, test } from "vitest";
import { launch, scratchDir, takePort } from "../processes.ts";

const wrangler = (...args) => launch(process.execPath, "node_modules/wrangler/bin/wrangler.js", ...args);

test("the Worker runs by hand under wrangler, on data that npm start made, and the cron URL calibrates", async () => {
  const data = scratchDir();
  await launch(process.execPath, "dist/bin/start.js", "--data", data, "--port", 0, "--runs", 20, "--exit")
    .ended;
  const migration = await wrangler("d1", "migrations", "apply", "DB", "--local", "--persist-to", data).ended;
  expect(migration).toEqual({ code: 0, output: expect.stringContaining("No migrations to apply") });

  const { port, close } = await takePort();
  await close();
  const dev = wrangler(
    "dev",
    "--persist-to",
    data,
    "--ip",
    "127.0.0.1",
    "--port",
    port,
    "--inspector-port",
    0,
    "--var",
    "CONTROL_KEY:k3y",
  );
  await dev.printed(/Ready on/);
  const get = (path) => fetch(`http://127.0.0.1:${port}${path}`);
  const judges = async () => (await get("/personas/judges?key=k3y")).json();

  expect(await judges()).toMatchObject({ unconsumed: 20 });
  expect((await get("/cdn-cgi/handler/scheduled?cron=0+2+*+*+*")).status).toBe(200);
  expect(await judges()).toMatchObject({ unconsumed: 0 });
  dev.signalGroup("SIGINT");
  expect((await dev.ended).output).not.toContain("k3y");
});

test("wrangler migrates an empty database", async () => {
  const { code, output } = await wrangler(
    "d1",
    "migrations",
    "apply",
    "DB",
    "--local",
    "--persist-to",
    scratchDir(),
  ).ended;
  expect([code, output]).toEqual([0, expect.stringContaining("executed successfully")]);
});

test("a dry run of the deploy passes", async () => {
  const { code, output } = await wrangler("deploy", "--dry-run", "--outdir", scratchDir()).ended;
  expect([code, output]).toEqual([0, expect.stringContaining("env.DB")]);
});
