import { expect, test } from "vitest";
import { listQuery } from "../../src/store/list-query.ts";
import { query } from "../../src/store/query.ts";

test("a misspelt name is refused when the statement is defined, before anything runs it", () => {
  expect(() => query("archive cell")("SELECT @archive, @cel")).toThrow(
    "@cel is not a parameter of: SELECT ?1, ?2",
  );
  expect(() => listQuery("epoch")(({ item }) => `SELECT ${item}, @epcoh`)).toThrow(
    "@epcoh is not a parameter",
  );
});

test("each name binds once, a boolean as a number, and one that is left out as NULL", () => {
  const select = query("archive flag note?")("SELECT @note, @archive, @flag, @note");
  expect(select({ archive: 7, flag: true })).toEqual({ sql: "SELECT ?1, ?2, ?3, ?1", values: [null, 7, 1] });
});
