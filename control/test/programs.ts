// npm cannot install these programs, so their tests are skipped where they are missing, but never in CI.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { onTestFinished, test } from "vitest";

const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((dir) => join(dir, name))
    .find((path) => existsSync(path));
const needing = (program) => test.skipIf(!program && !process.env.CI);

const CHROMIUM = process.env.CHROMIUM ?? onPath("chromium");
export const GODOT = process.env.GODOT ?? onPath("godot3-server");

export const browserTest = needing(CHROMIUM);
export const godotTest = needing(GODOT);
export const pythonTest = needing(onPath("python3"));

export async function launchBrowser() {
  return (await import("playwright-core")).chromium.launch({ executablePath: CHROMIUM });
}

export async function openBrowser() {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  return browser;
}
