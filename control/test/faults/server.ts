import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { serveTapped } from "../../bench/shared/tapped-worker.ts";
import { KEY } from "../served.ts";

const newestWorkerd = () =>
  execFileSync("pgrep", ["-n", "-P", `${process.pid}`, "workerd"], { encoding: "utf8" });

/** One Worker for a test file, on data that outlives it. `onTrip` is its tap: see tapped-worker.ts. */
export function useMortalWorker() {
  const dataDir = mkdtempSync(join(tmpdir(), "persona-control-"));
  let worker;
  let pid;
  const start = async (port) => {
    worker = await serveTapped({ key: KEY, dataDir, port }, (report) =>
      report.moment === "request" ? undefined : server.onTrip(report),
    );
    pid = Number(newestWorkerd());
    server.url = worker.url;
  };
  const server = {
    onTrip() {},
    fireCron: (cron) => worker.fireCron(cron),
    kill: () => process.kill(pid, "SIGKILL"),
    /** On the same data and the same port. */
    async restart() {
      await worker.stop();
      await start(Number(new URL(server.url).port));
    },
  };
  beforeAll(() => start(0));
  afterAll(async () => {
    await worker.stop();
    rmSync(dataDir, { recursive: true });
  });
  return server;
}
