import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { takePort } from "../processes.ts";
import { archiveAt, KEY } from "../served.ts";
import { deskFor } from "./personactl.ts";

const ADDRESS = /http:\/\/127\.0\.0\.1:\d+/;
const workerdOf = ({ child }) =>
  Number(execFileSync("pgrep", ["-P", String(child.pid), "workerd"], { encoding: "utf8" }));
const statusOf = (url) =>
  fetch(url).then(
    ({ status }) => status,
    () => "refused",
  );

test("when workerd is killed, serve fails and says why", async () => {
  const serve = deskFor().start("serve", "--port", 0);
  await serve.printed(ADDRESS);
  process.kill(workerdOf(serve), "SIGKILL");
  expect(await serve.ended).toEqual({
    code: 1,
    output: expect.stringContaining("workerd, which runs the local Worker, has ended (SIGKILL)"),
  });
});

test("a fresh serve answers only once it has migrated, and kill -9 of it ends workerd, so that it restarts on its port", async () => {
  const [desk, { port, close }] = [deskFor(), await takePort()];
  await close();
  const url = `http://127.0.0.1:${port}`;
  const serve = desk.start("serve", "--port", port, "--key", KEY);
  await expect.poll(() => statusOf(`${url}/health`), { interval: 2, timeout: 60_000 }).toBe(200);
  expect(await archiveAt(url, "main").get("/doctor/migrations")).toEqual({ ok: true, missing: [] });

  await serve.printed(ADDRESS);
  serve.child.kill("SIGKILL");
  await expect.poll(() => statusOf(`${url}/health`), { timeout: 10_000 }).toBe("refused");
  expect((await desk.start("serve", "--port", port).printed(ADDRESS))[0]).toBe(url);
});
