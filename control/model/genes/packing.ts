/** A genome as a short text: `~`, the id of a layout that names its genes, and then their values in that order. */

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { GeneValue, Genome } from "../../protocol/genome.ts";
import { byCodePoint } from "./genome.ts";
import { perSpec } from "./per-spec.ts";

export interface Layout {
  v: number;
  genes: string[];
  weapons: string[];
}

export interface NamedLayout extends Layout {
  id: string;
}

const ID_LENGTH = 12;

/** Two digits hold the thousandths from -1 to a little over 3, where most genes lie. Any other value is JSON in brackets. */
const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";
const BASE = DIGITS.length;
const OFFSET = 1000;
const ABSENT = ".";

export function nameLayout({ v, genes, weapons }: Layout): NamedLayout {
  const id = bytesToHex(sha256(utf8ToBytes(JSON.stringify([v, genes, weapons])))).slice(0, ID_LENGTH);
  return { id, v, genes, weapons };
}

/** In the order of the canonical text. */
export const layoutOf = /* @__PURE__ */ perSpec((spec) =>
  nameLayout({
    v: spec.genome_version,
    genes: Object.keys(spec.genes).sort(byCodePoint),
    weapons: [...spec.weapons].sort(byCodePoint),
  }),
);

/** The id of its layout, if a stored genome is packed. */
export function layoutIdOf(stored: unknown): string | undefined {
  return typeof stored === "string" && stored[0] === "~" ? stored.slice(1, 1 + ID_LENGTH) : undefined;
}

/** Nothing, if the genome has a name that the layout lacks. */
export function packGenome(layout: NamedLayout, { v, genes, weapon_pref }: Genome): string | undefined {
  let [text, left] = [`~${layout.id}`, Object.keys(genes).length + Object.keys(weapon_pref).length];
  const add = (values: Record<string, GeneValue>, name: string): void => {
    const isGiven = Object.hasOwn(values, name);
    text += isGiven ? packValue(values[name]) : ABSENT;
    left -= Number(isGiven);
  };
  for (const name of layout.genes) add(genes, name);
  for (const name of layout.weapons) add(weapon_pref, name);
  return left === 0 && v === layout.v ? text : undefined;
}

function packValue(value: unknown): string {
  const code = Math.round(Number(value) * 1000) + OFFSET;
  return code >= 0 && code < BASE * BASE && (code - OFFSET) / 1000 === value
    ? DIGITS.charAt(Math.floor(code / BASE)) + DIGITS.charAt(code % BASE)
    : `[${encodeURIComponent(JSON.stringify(value))}]`;
}

export function unpackGenome(layout: Layout, text: string): Genome {
  let at = 1 + ID_LENGTH;
  const read = <Value>(names: string[]): Record<string, Value> => {
    const values: Record<string, unknown> = {};
    for (const name of names) {
      const first = text.charAt(at++);
      if (first === "[") {
        const end = text.indexOf("]", at);
        values[name] = JSON.parse(decodeURIComponent(text.slice(at, end)));
        at = end + 1;
      } else if (first !== ABSENT) {
        values[name] = (DIGITS.indexOf(first) * BASE + DIGITS.indexOf(text.charAt(at++)) - OFFSET) / 1000;
      }
    }
    return values as Record<string, Value>;
  };
  return { genes: read(layout.genes), v: layout.v, weapon_pref: read(layout.weapons) };
}
