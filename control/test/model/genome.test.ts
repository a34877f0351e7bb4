import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { canonicalGenome, convertGenome, identify } from "../../model/genes/genome.ts";
import { applySpecChanges } from "../../model/spec.ts";

const spec = applySpecChanges(DEFAULT_SPEC, {
  genes: { zeal: { min: -2, max: 2, default: 1 }, aim: { min: 0, max: 1, default: 0.25 } },
  weapons: ["bow", "axe"],
});
const textOf = (posted) => identify(canonicalGenome(spec, { v: 1, ...posted })).text;

test("the canonical text is compact and sorted, with defaults filled in and a decimal point in every value", () => {
  expect(textOf({})).toBe('{"genes":{"aim":0.25,"zeal":1.0},"v":1,"weapon_pref":{}}');
  expect(textOf({ genes: { zeal: -0.0004, aim: 0.12351 }, weapon_pref: { bow: -1, axe: 0.0004 } })).toBe(
    '{"genes":{"aim":0.124,"zeal":0.0},"v":1,"weapon_pref":{"bow":-1.0}}',
  );
});

test("keys sort by code point, even those that look like numbers", () => {
  expect(textOf({ weapon_pref: { 9: 1, 10: 1, "🎮": 1, "～": 1, é: 1, Z: 1, Zz: 1 } })).toContain(
    '{"10":1.0,"9":1.0,"Z":1.0,"Zz":1.0,"é":1.0,"～":1.0,"🎮":1.0}',
  );
});

test("the hash is the first 16 hex digits of the text's SHA-256", () => {
  const { text, hash } = identify(canonicalGenome(spec, { v: 1, genes: { café: 1 } }));
  expect(hash).toBe(createHash("sha256").update(text).digest("hex").slice(0, 16));
});

test("a canonical genome that is sent back keeps its text, which never has an exponent", () => {
  const values = fc.oneof(
    fc.double({ min: -1e12, max: 1e12, noNaN: true }),
    fc.integer().map((n) => n / 2000),
  );
  fc.assert(
    fc.property(values, values, (zeal, bow) => {
      const text = textOf({ genes: { zeal }, weapon_pref: { bow } });
      expect(textOf(JSON.parse(text))).toBe(text);
      expect(text).toMatch(/"zeal":-?\d+\.\d{1,3}}/);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("conversion stays inside a range whose ends are not multiples of 0.001", () => {
  const angles = applySpecChanges(spec, {
    genes: { toString: { min: -Math.PI, max: Math.PI, default: 0.5 } },
  });
  const convert = (genes) => convertGenome(angles, { v: 0, genes, weapon_pref: { bow: 1 } });
  expect(convert({ toString: 9 })).toEqual({ v: 1, genes: { toString: 3141 / 1000 }, weapon_pref: {} });
  expect(convert({ toString: -9 }).genes).toEqual({ toString: -3141 / 1000 });
  expect(convert({}).genes).toEqual({ toString: 0.5 });
});
