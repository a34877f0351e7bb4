import type { ChildProcess } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Cron } from "croner";
import type { MiniflareOptions, ModuleDefinition, WorkerOptions } from "miniflare";
import { LOOPBACK } from "../system/address.ts";
import { packagePath } from "../system/package-path.ts";
import { watchingWorkerd } from "./workerd-process.ts";

const WORKER_DIR = packagePath("dist/worker");

interface Manifest {
  compatibilityDate: string;
  databaseId: string;
  durableObjects: { name: string; class_name: string }[];
  rateLimits: { name: string; simple: { limit: number; period: 10 | 60 } }[];
  crons: string[];
  migrations: { name: string; statements: string[] }[];
}

/** What the build took from wrangler.toml and the migrations. */
export async function readManifest(): Promise<Manifest> {
  return JSON.parse(await readFile(join(WORKER_DIR, "manifest.json"), "utf8"));
}

const exitOnHangUp = (): void => process.exit(129);

export type LocalWorker = Awaited<ReturnType<typeof serveWorker>>;

interface Options {
  key: string;
  host?: string;
  /** 0 takes any free one. */
  port?: number;
  /** Laid out as by wrangler's `--persist-to`. Without it the database is thrown away. */
  dataDir?: string;
  /** Fires the Cron Triggers on time, which workerd never does by itself. */
  crons?: boolean;
  /** For a benchmark or a test that puts an entry point of its own in front. */
  overrides?: Partial<
    { modules: ModuleDefinition[]; inspectorPort: number } & Pick<
      WorkerOptions,
      "serviceBindings" | "r2Buckets"
    >
  >;
}

/** Serves the built Worker on a migrated local D1. workerd ends when this process does. */
export async function serveWorker(options: Options) {
  const { key, host = LOOPBACK, port = 0, dataDir } = options;
  // Most commands do not serve. `import` would take twice as long, since it first scans the code for its exports.
  const { Miniflare }: typeof import("miniflare") = createRequire(import.meta.url)("miniflare");
  // Miniflare ends workerd on exit, SIGINT and SIGTERM, but would leave it behind when a terminal closes.
  process.off("SIGHUP", exitOnHangUp).once("SIGHUP", exitOnHangUp);
  const manifest = await readManifest();
  const onDatabase = (script: string) => ({
    modules: [{ type: "ESModule" as const, path: join(WORKER_DIR, script) }],
    modulesRoot: WORKER_DIR,
    compatibilityDate: manifest.compatibilityDate,
    d1Databases: { DB: manifest.databaseId },
    defaultPersistRoot: dataDir && join(dataDir, "v3"),
    cf: false,
  });
  const settings: MiniflareOptions = {
    ...onDatabase("index.js"),
    host,
    port,
    bindings: { CONTROL_KEY: key },
    durableObjects: Object.fromEntries(
      manifest.durableObjects.map(({ name, class_name }) => [
        name,
        { className: class_name, useSQLite: true },
      ]),
    ),
    ratelimits: Object.fromEntries(manifest.rateLimits.map(({ name, simple }) => [name, { simple }])),
    // Their URL needs no key.
    unsafeTriggerHandlers: host === LOOPBACK,
    ...options.overrides,
  };
  let workerd: ChildProcess | undefined;
  const watching = <T>(work: () => T): T =>
    watchingWorkerd((started) => {
      workerd = started;
    }, work);
  const bindings = { MIGRATIONS: manifest.migrations };
  const miniflare = watching(
    () => new Miniflare({ ...onDatabase("migrator.js"), bindings, host: LOOPBACK, port: 0 }),
  );
  try {
    const migrated = await miniflare.dispatchFetch("http://migrator/");
    if (!migrated.ok) throw new Error(`The database could not be migrated: ${await migrated.text()}`);
    await watching(() => miniflare.setOptions(settings));
    const { origin } = await miniflare.ready;
    let isStopping = false;
    const died = new Promise<never>((_, reject) => {
      workerd?.once("exit", (code, signal) => {
        if (!isStopping)
          reject(
            new Error(
              `workerd, which runs the local Worker, has ended (${signal ?? `code ${code}`}). Its data is safe, so start it again.`,
            ),
          );
      });
    });
    // Not every caller waits for it.
    died.catch(() => {});
    const fireCron = async (cron: string): Promise<void> => {
      await (await miniflare.getWorker()).scheduled({ cron });
    };
    const timers = (options.crons ? manifest.crons : []).map(
      (cron) => new Cron(cron, { timezone: "UTC", unref: true, catch: console.error }, () => fireCron(cron)),
    );
    return {
      url: origin,
      /** Rejects if workerd ends before `stop`, and never resolves. */
      died,
      fireCron,
      inspectorUrl: () => miniflare.getInspectorURL(),
      stop() {
        isStopping = true;
        for (const timer of timers) timer.stop();
        return miniflare.dispose();
      },
    };
  } catch (error) {
    // After a failed start, dispose rejects with the same error.
    await miniflare.dispose().catch(() => {});
    throw error;
  }
}
