import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const ANCHOR = "function serializeConfig(config) {";

/**
 * Makes every Worker that is served from now on die once its heap outgrows `megabytes`, as a deployed one would. Local
 * workerd has no limit and lets garbage pile up, and its inspector collects none while a request is running.
 * Miniflare has no option for V8's flags, so they are written into its pinned source as it loads.
 */
export function limitHeap(megabytes: number): void {
  const require = createRequire(import.meta.url);
  const [miniflare, load] = [require.resolve("miniflare"), require.extensions[".js"]];
  const source = readFileSync(miniflare, "utf8");
  if (!source.includes(ANCHOR)) throw new Error("This Miniflare writes its config in another way.");
  const flags = JSON.stringify([`--max-old-space-size=${megabytes}`, "--max-semi-space-size=4"]);
  require.extensions[".js"] = (module, path) =>
    path === miniflare
      ? Reflect.get(module, "_compile").call(
          module,
          source.replace(ANCHOR, `${ANCHOR} config.v8Flags = ${flags};`),
          path,
        )
      : load(module, path);
}
