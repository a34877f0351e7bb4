import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import { KEY_ID_DIGITS } from "../../protocol/keys.ts";

const KEY_BYTES = 32;

export const KEY_FORM = new RegExp(`^[0-9a-f]{${2 * KEY_BYTES}}$`);

/** The id is random too, so that one in an imported archive never means a key of this deployment. */
export function newSecret(): { id: string; key: string } {
  return { id: bytesToHex(randomBytes(KEY_ID_DIGITS / 2)), key: bytesToHex(randomBytes(KEY_BYTES)) };
}

/** A stored key is 256 random bits, so a slow or salted hash would add nothing. */
export async function digestOf(key: string): Promise<Uint8Array> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(key)));
}
