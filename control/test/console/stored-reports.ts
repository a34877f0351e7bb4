import { expect } from "vitest";

export const SCALE = { kind: "number", unit: "s" };

/** A change from 100, with an interval of 5 on either side. */
export function moved(diff, verdict) {
  return { before: 100, after: 100 + diff, diff, low: diff - 5, high: diff + 5, verdict };
}

const SHEET = {
  title: "What the patch did",
  facts: [],
  sentences: ["The archer is worse."],
  tables: [
    {
      title: "Each bot",
      columns: ["Bot", "Against zero", "Verdict"].map((head) => ({ head })),
      rows: [["Archer", { bar: moved(-20, "worse") }, { verdict: "worse" }]],
    },
  ],
  method: [],
};

/** Starts a question and ends it with a report. It gives the id. */
export async function storeReport(archive, asked, ending) {
  const { id } = await archive.post("/personas/questions", { kind: "balance", builds: [], ...asked });
  const report = { runs: 800, report: {}, sheet: SHEET, ...ending };
  expect(await archive.post(`/personas/questions/${id}/report`, report)).toEqual({ ok: true });
  return id;
}
