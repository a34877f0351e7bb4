import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** A file of this package, wherever it is installed. */
export function packagePath(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve("persona-control/package.json")), path);
}
