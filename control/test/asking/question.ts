import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { defaultGenome } from "../../model/genes/genome.ts";

export const SHEET = {
  title: "What the patch did",
  facts: [],
  sentences: ["Nothing changed."],
  tables: [],
  method: [],
};

/** Starts a question, with short ways to act as its asker and as its learners. */
export async function ask(archive, builds = ["1.5"]) {
  const start = { kind: "balance", note: "why", builds, spec: DEFAULT_SPEC, setup: { flags: {} } };
  const { id } = await archive.post("/personas/questions", start);
  const path = `/personas/questions/${id}`;
  const question = {
    id,
    path,
    trial: (build, seed, fields) => ({
      job_id: `question-${id}-${build}-${String(seed).padStart(7, "0")}-0123456789abcdef`,
      cell: "tank:strong",
      seed,
      genome: defaultGenome(DEFAULT_SPEC),
      ...fields,
    }),
    exchange: (fields) => archive.post(`${path}/trials`, { trials: [], after: 0, ...fields }),
    add: (length, from = 0) =>
      question.exchange({ trials: Array.from({ length }, (_, n) => question.trial(0, from + n)) }),
    claim: (build = "1.5", fields = {}) =>
      archive.claim(9, { build, questions: true, only: "questions", ...fields }),
    finish: (fields) => archive.post(`${path}/report`, { runs: 6, report: {}, sheet: SHEET, ...fields }),
    read: async () => (await archive.get(path)).question,
  };
  return question;
}
