// Installs the dependencies unless those of this package-lock.json are there, so that `npm start` and
// `npm test` work on a fresh clone and after a pull. It may import nothing that needs installing.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";

const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm writes its own lockfile at the end of a complete install.
if (changed("node_modules/.package-lock.json") < changed("package-lock.json") - 5000) {
  execSync("npm ci --include=dev", { stdio: "inherit" });
}
