import { expect, test } from "vitest";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { changesNote, epochChanges } from "../../model/epoch-changes.ts";
import { freshSpec } from "../../model/spec.ts";
import { describeSpecChanges } from "../../model/spec-changes.ts";
import { cellsMeetingOthers, mixOf } from "../../model/versus.ts";
import { specJsonSchema } from "../../protocol/spec.ts";

const UNIT = { min: 0, max: 1, default: 0.5 };
const bot = (name, a, fields) => ({ genome: { v: 1, genes: { a } }, share: 1, name, ...fields });
const plain = freshSpec(DEFAULT_SPEC, {
  roles: ["x", "y"],
  skills: ["easy", "hard"],
  genes: { a: UNIT, b: UNIT },
  versus: {},
});
const against = (...opponents) => freshSpec(plain, { versus: { opponents } });
const [rush, turtle] = [bot("Rush", 0.9, { share: 3, role: "y" }), bot("Turtle", 0.1, { skill: "hard" })];
const spec = against(rush, turtle);

test("opponents stay until they are replaced or taken away", () => {
  const after = (versus) => freshSpec(spec, { versus }).versus;
  expect([undefined, {}, { opponents: [] }, null].map(after)).toEqual([
    spec.versus,
    spec.versus,
    {},
    undefined,
  ]);
  expect(specJsonSchema().definitions.SpecChanges.properties).toHaveProperty("versus");
});

test("opponents outlast a gene, a role and a genome_version, and leave with their skill, but a new one must fit", () => {
  const changes = { genome_version: 2, roles: ["x"], skills: ["easy"], genes: { a: { ...UNIT, max: 0.8 } } };
  const opponents = [{ genome: { v: 2, genes: { a: 0.8 }, weapon_pref: {} }, share: 3, name: "Rush" }];
  for (const given of [changes, { ...spec, ...changes }])
    expect(freshSpec(spec, given).versus).toStrictEqual({ opponents });
  expect(() => against(bot("Lost", 0, { skill: "hrad" }))).toThrow("opponents.0.skill must be one of");
});

test("a change of opponents is one sentence with no genome in it", () => {
  expect(describeSpecChanges(plain, spec)).toEqual([
    "opponents: Default genome → Rush at easy; Rush (75%) and Turtle (25%) at hard",
  ]);
  expect(describeSpecChanges(spec, against(rush, bot("Turtle", 0.2, { skill: "hard" })))).toEqual([
    "opponents: their genomes, roles or shares change",
  ]);
});

test("a mix has each skill's opponents, with shares that add up to 1", () => {
  expect(mixOf(spec).map(({ name, skill, share }) => [name, skill, share])).toEqual([
    ["Rush", "easy", 1],
    ["Rush", "hard", 0.75],
    ["Turtle", "hard", 0.25],
  ]);
});

test("scores compare between epochs only at the skills whose opponents are the same", () => {
  const renamed = against({ ...rush, name: "Other", share: 7 });
  expect(cellsMeetingOthers(spec, renamed)).toEqual(["x:hard", "y:hard"]);
  const audited = {
    verified_s: 50,
    verified_se: 1,
    verified_low: 48,
    verified_high: 52,
    verified_samples: 50,
  };
  const elites = ["x:easy", "x:hard"].map((cell) => ({ cell, ...audited }));
  const changes = epochChanges({ spec, elites }, { spec: renamed, elites });
  expect(changes.map(({ change }) => change?.diff)).toEqual([0, undefined]);
  expect(changesNote(changes)).toContain("do not compare");
});
