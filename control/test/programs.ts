// npm cannot install these programs, so their tests are skipped where they are missing, but never in CI.
import { onTestFinished, test } from "vitest";
import { CHROMIUM, launchChromium, onPath } from "../bench/shared/programs.ts";

const needing = (program) => test.skipIf(!program && !process.env.CI);

export const GODOT = process.env.GODOT ?? onPath("godot3-server");

export const browserTest = needing(CHROMIUM);
export const godotTest = needing(GODOT);
export const pythonTest = needing(onPath("python3"));

export async function openBrowser() {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  return browser;
}
