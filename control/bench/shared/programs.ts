/** Finds the programs that npm cannot install, for benchmarks and tests. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Browser } from "playwright-core";

export function onPath(name: string): string | undefined {
  return process.env.PATH?.split(delimiter)
    .map((dir) => join(dir, name))
    .find((path) => existsSync(path));
}

export const CHROMIUM = process.env.CHROMIUM ?? onPath("chromium");

/** Playwright is slow to load, and most tests that import this file open no browser. */
export async function launchChromium(): Promise<Browser> {
  return (await import("playwright-core")).chromium.launch({ executablePath: CHROMIUM });
}
