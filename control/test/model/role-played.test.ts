import { expect, test } from "vitest";
import { rolePlayed } from "../../model/role-played.ts";

const ROLES = ["a", "b", "c"];

test("a role that is taken less often wins when it was offered far less often", () => {
  expect(rolePlayed(ROLES, "a", { a: 3, b: 2 }, { a: 10, b: 2, c: 3 })).toBe("b");
});

test("a tie goes to the target if it is among the tied, else to the first role in the spec", () => {
  // Both exceed their share by 1/6, which floating point would not see as equal.
  const counts = [
    { b: 1, c: 2 },
    { a: 2, b: 1, c: 3 },
  ];
  expect([rolePlayed(ROLES, "c", ...counts), rolePlayed(ROLES, "a", ...counts)]).toEqual(["c", "b"]);
});

test("with nothing taken the target stands, and with nothing offered the most taken does", () => {
  expect(rolePlayed(ROLES, "c", { unknown: 4 }, { a: 1 })).toBe("c");
  expect(rolePlayed(ROLES, "c", { a: 1, b: 2 }, {})).toBe("b");
});
