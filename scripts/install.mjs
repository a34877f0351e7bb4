// Installs the dependencies unless those of package-lock.json are there, so that `npm start` and `npm test`
// work on a fresh clone and after a pull. It may import nothing that needs installing.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const packagesIn = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {});

// npm lists what it installed in a lockfile of its own, once it has finished.
const installed = packagesIn("node_modules/.package-lock.json");
const isMissing = ([path, { version, optional }]) =>
  path !== "" && !optional && installed[path]?.version !== version;

if (Object.entries(packagesIn("package-lock.json")).some(isMissing))
  execSync("npm ci --include=dev", { stdio: "inherit" });
