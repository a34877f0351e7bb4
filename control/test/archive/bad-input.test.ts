import { beforeAll, expect, test } from "vitest";
import { newArchive } from "../harness.ts";

let archive;
beforeAll(async () => {
  archive = await newArchive();
});

/** A valid result's text, with one field replaced by raw text. */
function withRaw(field, raw) {
  return JSON.stringify(archive.run({ [field]: "RAW" })).replace('"RAW"', () => raw);
}

const nested = (depth) => `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`;
const manyGenes = (count) =>
  JSON.stringify(Object.fromEntries(Array.from({ length: count }, (_, n) => [`g${n}`, 1])));

test.for([
  ["1e999", "survival_s", "1e999", 400, "survival_s", "finite number (got Infinity)"],
  ["nan", "survival_s", "nan", 400, "survival_s", "nan and inf, which Godot prints, are not JSON"],
  ["-inf", "gold", "-inf", 400, "gold", "nan and inf"],
  ["a score below its range", "survival_s", "-3", 400, "survival_s", "must be between 0 and 86400 (got -3)"],
  ["a score above its range", "survival_s", "86400.01", 400, "survival_s", "between 0 and 86400"],
  ["a score in quotes", "survival_s", '"12"', 400, "survival_s", 'finite number (got "12")'],
  ["a null score", "survival_s", "null", 400, "survival_s", "finite number (got null)"],
  ["a seed of 2^53 as a number", "seed", "9007199254740992", 400, "seed", "string of decimal digits"],
  ["a seed of 65 bits", "seed", '"18446744073709551616"', 400, "seed", "up to 64 bits"],
  ["a fractional seed", "seed", "1.5", 400, "seed", "whole number"],
  ["a hex seed", "seed", '"0x10"', 400, "seed", "decimal"],
  ["a fractional epoch", "epoch", "1.5", 400, "epoch", "whole number"],
  ["an unknown cell", "cell", '"healer:strong"', 400, "cell", "tank, support, damage, utility"],
  ["a cell with no skill", "cell", '"tank"', 400, "cell", "role:skill"],
  ["an unknown target", "target_cell", '"tank:godlike"', 400, "target_cell", "weak, median, strong"],
  ["an unknown finder", "finder", '"toaster"', 400, "finder", "soak, tvos"],
  ["an unknown job", "job", '"nap"', 400, "job", "mutate, candidate"],
  ["negative gold", "gold", "-1", 400, "gold", "at least 0"],
  ["too much gold", "gold", "1000000001", 400, "gold", "at most 1000000000"],
  ["a malformed hash", "genome_hash", '"xyz"', 400, "genome_hash", "16 hex digits"],
  ["a long name", "worker", `"${"w".repeat(65)}"`, 400, "worker", "at most 64 characters"],
  ["a NUL", "worker", '"a\\u0000b"', 400, "worker", "NUL"],
  ["half an emoji", "build", '"\\ud83c"', 400, "build", "surrogate"],
  ["another genome version", "genome", '{"v":2}', 400, "genome.v", "must be 1"],
  ["an infinite gene", "genome", '{"v":1,"genes":{"kite":1e999}}', 400, "genome.genes.kite", "finite"],
  ["a vast gene", "genome", '{"v":1,"genes":{"kite":1e21}}', 400, "genome.genes.kite", "at most"],
  ["a gene named __proto__", "genome", '{"v":1,"genes":{"__proto__":1}}', 400, "genome.genes", "__proto__"],
  ["a nameless gene", "genome", '{"v":1,"genes":{"":1}}', 400, "genome.genes.", "not a valid name"],
  ["a genome over 8 KiB", "genome", `{"v":1,"genes":${manyGenes(1200)}}`, 413, "genome", "8192 bytes"],
  [
    "a genome that grows past 8 KiB",
    "genome",
    `{"v":1,"genes":${manyGenes(850)}}`,
    413,
    "genome",
    "defaults",
  ],
  ["a deeply nested genome", "genome", nested(30_000), 400, "genome", "nest"],
  ["deep nesting in an unknown field", "extra", nested(17), 400, "extra", "16 levels"],
  ["a huge body", "extra", `"${"x".repeat(300_000)}"`, 413, "body", "262144 bytes"],
])("%s is refused by name, and stores nothing", async ([, field, raw, status, named, words]) => {
  const answer = await archive.request("POST", "/personas/result", withRaw(field, raw));
  const code = status === 413 ? "too_large" : "invalid";
  expect(answer).toMatchObject({ status, body: { ok: false, code, field: named }, cost: { written: 0 } });
  expect(answer.body.error).toContain(named);
  expect(answer.body.error).toContain(words);
});

test.for(["epoch", "cell", "genome", "seed", "survival_s", "finder"])("%s is required", async (field) => {
  const { body } = await archive.request("POST", "/personas/result", archive.run({ [field]: undefined }));
  expect(body).toEqual({ ok: false, code: "invalid", field, error: `${field} is required` });
});

test.for(["[]", "7", "null", '{"epoch":', "[".repeat(100_000)])(
  "body %# is not a JSON object",
  async (body) => {
    const answer = await archive.request("POST", "/personas/result", body);
    expect(answer).toMatchObject({ status: 400, body: { field: "body" } });
  },
);

test("a huge batch is refused", async () => {
  const answer = await archive.request("POST", "/personas/results", " ".repeat(4 * 1024 * 1024 + 1));
  expect(answer).toMatchObject({ status: 413, body: { field: "body" }, cost: { trips: 0 } });
});

test("a body as Godot sends it is accepted: no Content-Type, 2.0 for an integer, and blanks", async () => {
  const body = `{"epoch":1.0,"cell":"tank:weak","genome":{"v":1.0,"genes":{},"weapon_pref":null},"seed":2.0,
    "survival_s":0,"finder":"tvos","generation":2.0,"job":"","gold":null,"target_cell":"","genome_hash":"",
    "parent_id":"","build":null,"patch_id":"","worker":"","job_id":"","capped":"","uploaded":null,"extra":${nested(16)}}`;
  expect(await archive.post("/personas/result", body)).toMatchObject({ duplicate: false, samples: 1 });
  expect((await archive.personas()).recent).toMatchObject([
    { seed: "2", generation: 2, job: "mutate", gold: 0, target_cell: null, patch_id: null, job_id: null },
  ]);
});

test("a byte-order mark, other line ends and a form's Content-Type change nothing", async () => {
  const body = `\ufeff${JSON.stringify(archive.run(), null, "\t").replaceAll("\n", "\r\n")}`;
  const headers = { "Content-Type": "application/x-www-form-urlencoded" };
  expect(await archive.request("POST", "/personas/result", body, { headers })).toMatchObject({ status: 200 });
});
