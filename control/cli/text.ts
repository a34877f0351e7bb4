import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Decodes as a browser does: UTF-8, or what a byte-order mark says. */
export function textOf(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}
