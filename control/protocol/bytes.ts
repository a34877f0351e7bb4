import { utf8ToBytes } from "@noble/hashes/utils.js";

/** Limits on size are in bytes of UTF-8. */
export function byteLength(text: string): number {
  return utf8ToBytes(text).length;
}
