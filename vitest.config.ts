import { availableParallelism } from "node:os";
import { cloudflareTest, readD1Migrations } from "@cloudflare/vitest-pool-workers";
import { defineConfig } from "vitest/config";

// Tests make no outside calls.
process.env.WRANGLER_SEND_METRICS = "false";
process.env.CLOUDFLARE_CF_FETCH_ENABLED = "false";

const IN_NODE = [
  "control/test/{model,search,questions,any-bot,arena,client,devices,godot,godot4,cli,console,faults,project}/**/*.test.ts",
];

const MANY_MODULES = [
  "zod",
  "hono",
  "@hono/zod-openapi",
  "@stdlib/stats-base-dists-t-quantile",
  "@streamparser/json",
];

// The projects do not extend the root, or `--maxWorkers` would not reach them.
const EVERY_PROJECT = {
  // Files share a process or a workerd, since starting one costs more than most files do. See setup.ts.
  isolate: false,
  testTimeout: 120_000,
  hookTimeout: 180_000,
};

export default defineConfig({
  test: {
    // Many tests wait on timers and other processes.
    maxWorkers: availableParallelism() + 1,
    // These walk the manual, install the package, kill and restart whole fleets, or play thousands of runs.
    tags: [{ name: "long", ...(!process.env.CI && !process.env.LONG && { skip: true }) }],
    projects: [
      { test: { ...EVERY_PROJECT, name: "node", include: IN_NODE } },
      {
        plugins: [
          cloudflareTest({
            wrangler: { configPath: "./wrangler.toml" },
            miniflare: {
              d1Databases: ["OLD_DB"],
              r2Buckets: ["SPARE_BUCKET"],
              bindings: {
                CONTROL_KEY: "c0ffee5ec2e7",
                MIGRATIONS: await readD1Migrations("control/migrations"),
              },
            },
          }),
        ],
        test: {
          ...EVERY_PROJECT,
          name: "workerd",
          include: ["control/test/**/*.test.ts"],
          exclude: IN_NODE,
          // Loading these into workerd is slow one module at a time.
          deps: { optimizer: { ssr: { enabled: true, include: MANY_MODULES } } },
          setupFiles: ["control/test/setup.ts"],
        },
      },
    ],
  },
});
