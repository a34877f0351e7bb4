import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import envPaths from "env-paths";
import writeFileAtomic from "write-file-atomic";
import type { Store } from "./store.ts";

const SUFFIX = ".json";

/** A folder in the user's own data folder, outside any checkout. */
export function userFolder(...parts: string[]): string {
  return join(envPaths("persona-control", { suffix: "" }).data, ...parts);
}

/**
 * One file for each key, so that processes can share a folder without a lock. The folder is made on the first
 * write. A write is synchronous: once `set` has been called, killing the process cannot undo it. `fsync` guards
 * against a power cut too, at some milliseconds a write.
 */
export function fileStore(dir: string, { fsync = true } = {}): Store {
  const pathOf = (key: string): string => join(dir, encodeURIComponent(key) + SUFFIX);
  return {
    keys: async () =>
      (unlessMissing(() => readdirSync(dir)) ?? [])
        .filter((name) => /^([\w.!~*'()-]|%[0-9A-F]{2})+\.json$/.test(name))
        .map((name) => decodeURIComponent(name.slice(0, -SUFFIX.length))),
    get: async (key) => unlessMissing(() => readFileSync(pathOf(key), "utf8")),
    async set(key, value) {
      mkdirSync(dir, { recursive: true });
      writeFileAtomic.sync(pathOf(key), value, { fsync });
    },
    delete: async (key) => rmSync(pathOf(key), { force: true }),
  };
}

export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Error && "code" in error && error.code === "ENOENT") return undefined;
    throw error;
  }
}
