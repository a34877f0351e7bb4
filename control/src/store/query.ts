export type Value = string | number | boolean | null | undefined;

/** SQL with its values. `Row` is what it returns, and exists only for the type checker. */
export interface Statement<Row = unknown> {
  sql: string;
  values: (string | number | null)[];
  row?: Row;
}

/** Nearly every statement takes some of these, so they need listing only where they may be left out. */
const COMMON = ["archive", "epoch", "stamp", "now", "actor"];

/**
 * Gives SQL named parameters, written `@name`, since D1 has only numbered ones:
 *
 *     query<Scope & { cell: string }, Row>("cell")(`SELECT … WHERE archive_id = @archive AND cell = @cell`)
 *
 * It lists every name that it uses beyond the common ones. The type checker holds that list to `Params`, and loading the
 * module holds the SQL to the list. So a misspelt name stops the Worker from starting, and never binds NULL.
 *
 * Undefined binds as NULL and booleans as 0 and 1. Numbers bind as REAL, so cast one before it goes into text or JSON.
 * Line breaks are removed, so the SQL must hold no `--` comment.
 */
export function query<Params extends { [Name in keyof Params]: Value }, Row = never>(
  ...declared: (keyof Params & string)[]
): (text: string) => (params: Params) => Statement<Row> {
  return (text) => {
    const names = [...new Set(text.match(/(?<=@)\w+/g))] as (keyof Params & string)[];
    const sql = text
      .replace(/@(\w+)/g, (_, name) => `?${names.indexOf(name) + 1}`)
      .replace(/\s+/g, " ")
      .trim();
    const unknown = names.find((name) => !declared.includes(name) && !COMMON.includes(name));
    if (unknown) throw new Error(`@${unknown} is not a parameter of: ${sql}`);
    const required = names.filter((name) => !declared.includes(name));
    return (params) => {
      const missing = required.find((name) => params[name] === undefined);
      if (missing) throw new Error(`@${missing} has no value for: ${sql}`);
      return { sql, values: names.map((name) => bindable(params[name])) };
    };
  };
}

function bindable(value: Value): string | number | null {
  return typeof value === "boolean" ? Number(value) : (value ?? null);
}

/** A double for `json_object`, which would otherwise print only 15 of its 17 digits. */
export function exactJson(column: string): string {
  return `iif(${column} IS NULL, NULL, json(format('%!.17g', ${column})))`;
}

export function booleanJson(condition: string): string {
  return `json(iif(${condition}, 'true', 'false'))`;
}
