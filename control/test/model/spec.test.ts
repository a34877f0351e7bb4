import { expect, test } from "vitest";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { applySpecChanges } from "../../model/spec.ts";
import { EpochRequest } from "../../protocol/epochs.ts";
import { orFailure } from "../../protocol/errors.ts";
import { validate } from "../../protocol/validate.ts";

const change = (spec, current = DEFAULT_SPEC) =>
  applySpecChanges(current, validate(EpochRequest, { spec }).spec);
const range = { min: 0, max: 1, default: 0 };
const names = (count, width = 1) => Array.from({ length: count }, (_, n) => `${n}`.padEnd(width, "x"));
const genes = (...args) => Object.fromEntries(names(...args).map((name) => [name, range]));

test("a key that is left out keeps its value, and rules merge key by key", () => {
  const first = change({ skills: ["any"], rules: { min_samples: 8 } });
  expect(change({ roles: null, rules: { approve_judges: true, min_samples: "" } }, first)).toEqual({
    ...DEFAULT_SPEC,
    skills: ["any"],
    rules: { ...DEFAULT_SPEC.rules, min_samples: 8, approve_judges: true },
  });
  expect(change(first, first)).toEqual(first);
});

test("genes without weapons means no weapons, and soak is always a finder", () => {
  expect(change({ genes: { a: range }, finders: ["gym"] })).toMatchObject({
    weapons: [],
    finders: ["soak", "gym"],
  });
});

test("a gene whose role is removed stays, as a plain gene", () => {
  for (const spec of [{ roles: ["tank"] }, { ...DEFAULT_SPEC, roles: ["tank"] }]) {
    const { w_tank, w_damage } = change(spec).genes;
    expect([w_tank.role, w_damage]).toEqual(["tank", { min: -2, max: 2, default: 0 }]);
  }
});

test("256 cells and 128 genes are allowed", () => {
  const spec = change({ roles: names(16), skills: names(16), genes: genes(128, 40) });
  expect([spec.roles.length * spec.skills.length, Object.keys(spec.genes).length]).toEqual([256, 128]);
});

test.for([
  [{ role: ["a"] }, "spec.role", "not a known field"],
  [{ genes: { a: { min: 0, max: 1, defualt: 0 } } }, "spec.genes.a.defualt", "spelling"],
  [{ genes: { a: { ...range, role: "tnak" } } }, "spec.genes.a.role", "tank, support"],
  [{ genes: { a: { ...range, default: 2 } } }, "spec.genes.a.default", "between 0 and 1"],
  [{ genes: { a: { ...range, max: 0.0004 } } }, "spec.genes.a.max", "0.001"],
  [{ genes: {} }, "spec.genes", "1 to 160"],
  [{ genes: genes(129) }, "spec.genes", "got 129"],
  [{ genes: genes(128), weapons: names(33) }, "spec.genes", "got 161"],
  [
    { genes: { a: { min: 0.0001, max: 1, default: 0.0003 } } },
    "spec.genes.a.default",
    'rounds to 0, outside its range, since each value is a multiple of 0.001. Give a smaller "step"',
  ],
  [{ genes: genes(128, 64) }, "spec.genes", "shorten"],
  [{ roles: names(86) }, "spec.roles", "got 258"],
  [{ genes: { a: { ...range, scale: "log" } } }, "spec.genes.a.min", "above 0"],
  [
    { genes: { a: { type: "choice", options: ["x", "y"], default: "z" } } },
    "spec.genes.a.default",
    '"x", "y"',
  ],
  [{ genes: { a: { type: "bool", default: 1 } } }, "spec.genes.a.default", "true or false"],
  [{ genes: { a: { type: "int", min: 0, max: 2.5, default: 1 } } }, "spec.genes.a.max", "whole"],
  [
    { genes: { a: range }, measures: { a: { min: 0, max: 1, bins: 30 }, b: { min: 0, max: 1, bins: 30 } } },
    "spec.measures",
    "30 × 30",
  ],
  [
    { objective: { kind: "win", goal: "target", targets: { weak: 0.3 } }, skills: ["weak", "strong"] },
    "spec.objective.targets.strong",
    "every skill",
  ],
  [{ objective: { kind: "win", max: 2 } }, "spec.objective.max", "must be 1"],
  [{ roles: [] }, "spec.roles", "at least 1"],
  [{ roles: ["a", "a"] }, "spec.roles", "twice"],
  [{ skills: ["a:b"] }, "spec.skills.0", '":"'],
  [{ finders: names(64) }, "spec.finders", "soak included"],
  [{ objective: { min: 1, max: 1 } }, "spec.objective.max", "above"],
  [{ objective: { min: 0, max: 1e200 } }, "spec.objective.max", "at most"],
  [{ rules: { min_samples: 1 } }, "spec.rules.min_samples", "two samples"],
  [{ rules: { n1_cv_prior: 1 } }, "spec.rules.n1_cv_prior", "below 1"],
])("bad spec %# names its field and its rule", ([spec, field, words]) => {
  const { body } = orFailure(() => change(spec));
  expect(body).toMatchObject({ code: "invalid", field, error: expect.stringContaining(words) });
});
