import { fileURLToPath } from "node:url";

/** A file of this package. This source and the folders that it is built to all lie two folders deep. */
export function packagePath(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}
