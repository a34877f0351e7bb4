import { expect, test } from "vitest";
import { knobsOf, roundValues } from "../../model/knobs.ts";

const valuesOf = (spec, count) => roundValues(knobsOf({ knob: spec })[0], count);

test.each([
  [{ min: 0, max: 1, default: 0.35 }, 5, [0, 0.2, 0.35, 0.5, 0.6, 1]],
  [{ min: 0.25, max: 4, default: 1, scale: "log" }, 6, [0.25, 0.3, 0.5, 1, 2, 4]],
  [{ type: "int", min: 3, max: 9, default: 5 }, 7, [3, 4, 5, 6, 7, 8, 9]],
  [{ type: "int", min: -2, max: 21, default: 5 }, 24, Array.from({ length: 24 }, (_, n) => n - 2)],
  [{ min: -30, max: 70, default: 12.3456 }, 4, [-30, -20, 0, 12.3456, 20, 50, 70]],
  [{ min: 1, max: 7, step: 2, default: 3 }, 50, [1, 3, 5, 7]],
  [{ type: "bool", default: true }, 1, [false, true]],
])("the values of %j are round, with both ends and the default", (spec, count, values) => {
  expect(valuesOf(spec, count)).toEqual(values);
});
