// Builds dist/: the Worker's bundle, what Miniflare needs to serve it without wrangler, the Node programs
// and the client.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { unstable_readConfig, unstable_splitSqlQuery } from "wrangler";

const config = unstable_readConfig({ config: "wrangler.toml" });
const [database] = config.d1_databases;

await build({
  entryPoints: [config.main],
  outfile: "dist/worker/index.js",
  bundle: true,
  format: "esm",
  conditions: ["workerd", "worker", "browser"],
  target: "es2023",
});

const migrations = readdirSync(database.migrations_dir)
  .filter((name) => name.endsWith(".sql"))
  .sort()
  .map((name) => ({
    name,
    statements: unstable_splitSqlQuery(readFileSync(join(database.migrations_dir, name), "utf8")),
  }));
const manifest = {
  compatibilityDate: config.compatibility_date,
  databaseId: database.preview_database_id,
  crons: config.triggers.crons,
  migrations,
};
writeFileSync("dist/worker/manifest.json", JSON.stringify(manifest));

rmSync("dist/bin", { recursive: true, force: true });
const benchmarks = readdirSync("control/bench").filter((name) => name.endsWith(".bench.ts"));
await build({
  entryPoints: [
    ...["personactl", "start", "arena-evaluator"].map((name) => `control/cli/${name}.ts`),
    ...benchmarks.map((name) => `control/bench/${name}`),
  ],
  outdir: "dist/bin",
  entryNames: "[name]",
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
});

await build({
  entryPoints: ["control/client/node.ts", "control/client/browser.ts"],
  outdir: "dist/client",
  bundle: true,
  packages: "external",
  platform: "neutral",
  external: ["node:*"],
  format: "esm",
  target: "es2022",
});
rmSync("dist/types", { recursive: true, force: true });
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.client.json"], {
  stdio: "inherit",
});
