export type Value = string | number | boolean | null | undefined;

/** SQL with its values. `Row` is what it returns, and exists only for the type checker. */
export interface Statement<Row = unknown> {
  sql: string;
  values: (string | number | null)[];
  row?: Row;
}

/**
 * Gives SQL named parameters, written `@name`; D1 has only numbered ones. Undefined binds as NULL and
 * booleans as 0 and 1. Numbers bind as REAL, so cast one before it goes into text or JSON.
 * Line breaks are removed, so the SQL must hold no `--` comment.
 */
export function query<Params extends { [Name in keyof Params]: Value }, Row = never>(
  text: string,
): (params: Params) => Statement<Row> {
  const names = [...new Set(text.match(/(?<=@)\w+/g))] as (keyof Params & string)[];
  const sql = text
    .replace(/@(\w+)/g, (_, name) => `?${names.indexOf(name) + 1}`)
    .replace(/\s+/g, " ")
    .trim();
  return (params) => ({ sql, values: names.map((name) => bindable(params[name])) });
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
