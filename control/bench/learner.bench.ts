// How busy the learner keeps its slots, and whether its memory grows. The Worker runs in a process of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../cli/system/package-path.ts";
import { Api } from "../client/api.ts";
import { ArchiveAnswer } from "../protocol/archives.ts";
import { measureMemory } from "./learner/memory.ts";
import { measureSlots } from "./learner/slots.ts";

const KEY = "bench";
const dir = mkdtempSync(join(tmpdir(), "learner-bench-"));
const serve = [packagePath("dist/bin/personactl.js"), "serve", "--json", "--port", "0", "--key", KEY];
const server = spawn(process.execPath, serve, { cwd: dir, stdio: ["ignore", "pipe", "inherit"] });
try {
  const { url } = JSON.parse(String(await once(server.stdout, "data")));
  let archives = 0;
  const newArchive = async (): Promise<Api> => {
    const api = new Api(url, KEY, `bench-${++archives}`);
    await api.post("/archives", { name: api.archive }, ArchiveAnswer);
    return api;
  };
  const [only] = process.argv.slice(2);
  if (only !== "memory") await measureSlots(newArchive, dir);
  if (only !== "slots") await measureMemory(await newArchive(), dir);
} finally {
  server.kill();
  await once(server, "close");
  rmSync(dir, { recursive: true, force: true });
}
