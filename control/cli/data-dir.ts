import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import writeFileAtomic from "write-file-atomic";

/** A killed owner's lock goes stale after `stale` ms, and the retries outlast that. */
const LOCKING = { stale: 5000, retries: { retries: 12, factor: 1, minTimeout: 500 } };

/** Holds a data folder until this process ends, and gives its key, which is made on first use. */
export async function openDataDir(dir: string): Promise<{ key: string; keyFile: string }> {
  await mkdir(dir, { recursive: true });
  await lock(dir, { ...LOCKING, lockfilePath: join(dir, "lock") }).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== "ELOCKED") throw cause;
    throw new Error(`${dir} is in use by another Persona Control. Stop that one, or give --data.`, { cause });
  });

  const keyFile = join(dir, "key");
  if (!existsSync(keyFile))
    await writeFileAtomic(keyFile, `${randomBytes(24).toString("hex")}\n`, { mode: 0o600 });
  const key = (await readFile(keyFile, "utf8")).trim();
  if (key === "") throw new Error(`${keyFile} is empty. Delete it, and a new key is made.`);
  return { key, keyFile };
}
