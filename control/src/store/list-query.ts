import { query, type Statement, type ValuesFor } from "./query.ts";

/** SQL for the items of a list. */
export interface List {
  isAlone: boolean;
  /** The item, as JSON. */
  item: string;
  place: string;
  /** The FROM clause that joins these tables in order. `ITEMS` stands for the list. */
  from(...tables: string[]): string;
}

export const ITEMS = "json_each(@list) item";

function fromClause(tables: string[]): string {
  return tables.length > 0 ? `FROM ${tables.join(" CROSS JOIN ")}` : "";
}

const MANY: List = {
  isAlone: false,
  item: "item.value",
  place: "item.key",
  from: (...tables) => fromClause(tables),
};

const ONE: List = {
  isAlone: true,
  item: "@list",
  place: "0",
  from: (...tables) => fromClause(tables.filter((table) => table !== ITEMS)),
};

/** A `query` over a list. A list of one is bound as its item, since D1 bills each row of `json_each` as a read. */
export function listQuery<Names extends string>(names: Names) {
  const prepare = query<string>(`${names} list`);
  return <Row = never>(
    sqlFor: (list: List) => string,
  ): ((params: ValuesFor<Names>, list: unknown[]) => Statement<Row>) => {
    const [ofOne, ofMany] = [prepare<Row>(sqlFor(ONE)), prepare<Row>(sqlFor(MANY))];
    return (params, list) =>
      list.length === 1
        ? ofOne({ ...params, list: JSON.stringify(list[0]) })
        : ofMany({ ...params, list: JSON.stringify(list) });
  };
}
