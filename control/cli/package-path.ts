import { fileURLToPath } from "node:url";

/** A file of this package. Both this source and dist/bin, where it is built to, lie two folders deep. */
export function packagePath(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}
