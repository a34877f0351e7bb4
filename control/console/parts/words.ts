/** What the console calls the API's names. */
import { identifiedDefault } from "../../model/genes/genome.ts";
import type { Expectation } from "../../protocol/experiments.ts";
import type { QuestionKind } from "../../protocol/questions.ts";
import type { Spec } from "../../protocol/spec.ts";

export const METRICS: Record<Expectation["metric"], string> = {
  runs: "Runs fed in",
  promotions: "Promotions",
  filled_cells: "Cells filled",
  changed_cells: "Cells that changed hands",
  cells_unlike_record: "Cells that ended otherwise than in real life",
  mean_score_s: "The elites' mean score",
  judges_crowned: "Judges crowned",
  n1_cv_prior: "Spread of one run, over its mean",
  holder: "A cell's elite",
  score_s: "A cell's score",
  mean_s: "A cell's mean",
  samples: "A cell's runs",
};

const QUESTIONS: Record<string, string> = {
  balance: "Patch report",
  benchmark: "Bots against the default",
  worth: "What knobs or genes are worth",
  tune: "Numbers to change",
  matchups: "Who beats whom",
} satisfies Record<QuestionKind, string>;

/** Of a question, or of its event. */
export function questionTitle({ kind, id }: Record<string, unknown>): string {
  return `${QUESTIONS[String(kind)]} #${id}`;
}

const NAMES: Record<string, string> = {
  min_samples: "runs needed to win a cell",
  candidate_max_samples: "most runs for a candidate",
  n1_cv_prior: "spread of one run",
  calibrate_every: "runs between calibrations",
  approve_judges: "judges need approval",
  weapon_pref: "liking for",
  stats: "genomes tried in a cell",
  samples: "runs",
  excluded: "excluded runs",
  genes: "gene",
  rules: "",
  mean_s: "mean",
  score_s: "score",
  genome_hash: "genome",
  archive_deletion: "deletion",
  overrides: "changed rules",
  accept: "accepted builds",
  restart: "restarting the game",
  heartbeat: "renewal",
  judge_promotion: "new judge",
};

const JOBS: Record<string, string> = { mutate: "new bot", candidate: "challenger", elite: "elite's replay" };

/** Why a run was played. The default bot's audits are the yardstick, and would otherwise pass for an elite's. */
export function jobInWords(spec: Spec, { job, genome_hash }: Record<string, unknown>): string {
  if (job === "audit" && genome_hash === identifiedDefault(spec).hash) return "audit of the default bot";
  return JOBS[String(job)] ?? String(job);
}

/** A dotted path, such as `rules.min_samples`. The name of a gene or a weapon stays as it is. */
export function inWords(path: string): string {
  const [first = "", ...rest] = path.split(".");
  const word = (name: string): string =>
    Object.hasOwn(NAMES, name) ? String(NAMES[name]) : name.replaceAll("_", " ");
  const isOfGene = first === "genes" || first === "weapon_pref";
  return [word(first), ...(isOfGene ? rest : rest.map(word))].join(" ").trim();
}

export function valueInWords(value: unknown): string {
  if (value === null || value === undefined) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return String(Number(value.toPrecision(6))).replace(/^-/, "−");
  if (Array.isArray(value)) return value.map(valueInWords).join(", ") || "none";
  if (typeof value !== "object") return String(value);
  return Object.entries(value)
    .map(([name, member]) => `${inWords(name)} ${valueInWords(member)}`)
    .join(", ");
}
