// Builds dist/: the Worker's bundle, what Miniflare needs to serve it without wrangler, and the Node programs.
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
  migrations,
};
writeFileSync("dist/worker/manifest.json", JSON.stringify(manifest));

rmSync("dist/bin", { recursive: true, force: true });
const benchmarks = readdirSync("control/bench").filter((name) => name.endsWith(".bench.ts"));
await build({
  entryPoints: ["control/cli/start.ts", ...benchmarks.map((name) => `control/bench/${name}`)],
  outdir: "dist/bin",
  entryNames: "[name]",
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
});
