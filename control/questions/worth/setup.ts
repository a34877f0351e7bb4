/** What `worth` is asked, and the values that it tries. */
import type { Gene } from "../../model/genes/gene.ts";
import { valueIn } from "../../model/genes/gene-space.ts";
import { canonicalGenome, identify } from "../../model/genes/genome.ts";
import { type Knob, roundValues } from "../../model/knobs.ts";
import type { GeneValue, Genome } from "../../protocol/genome.ts";
import type { Spec } from "../../protocol/spec.ts";
import type { Relearning } from "../balance/setup.ts";
import type { Bot, Posed, Trial } from "../question.ts";

/** One value of one knob or gene. */
export interface Setting {
  subject: Knob | Gene;
  value: GeneValue;
  /** What came of letting the bots adapt to it, unless the game kept failing. */
  relearning?: Relearning;
}

export interface Setup extends Posed {
  evaluator: string | null;
  settings: Setting[];
  /** What came of as much more learning in the unchanged game. */
  relearning?: Relearning;
}

/** A bot, and the knobs with which it plays. */
export type Condition = Pick<Trial, "bot" | "knobs"> & { arm?: string };

export function isGene(subject: Knob | Gene): subject is Gene {
  return "group" in subject;
}

/** What a value is set against: a knob's default, or the bot's own value of a gene. */
export function usualValue(subject: Knob | Gene, { genome }: Bot): GeneValue {
  return isGene(subject) ? valueIn(genome, subject) : subject.default;
}

export function withGene(spec: Spec, genome: Genome, { group, name }: Gene, value: GeneValue): Genome {
  return canonicalGenome(spec, { ...genome, [group]: { ...genome[group], [name]: value } });
}

export function conditionOf(spec: Spec, bot: Bot, { subject, value }: Setting): Condition {
  if (value === usualValue(subject, bot)) return { bot };
  if (!isGene(subject)) return { bot, knobs: { [subject.name]: value } };
  const { genome, hash } = identify(withGene(spec, bot.genome, subject, value));
  return { bot: { ...bot, genome, genome_hash: hash } };
}

/** A number with no more values than this is tried at each. So many points along its range meet them all. */
const SHORT = { values: 12, points: 200 };

/** Any other number is tried at both ends, and at up to `inner` round values between them. */
export function settingsOf(subjects: (Knob | Gene)[], elites: Bot[], inner: number): Setting[] {
  return subjects.flatMap((subject) => {
    const along = Array.from({ length: SHORT.points + 1 }, (_, index) => [index / SHORT.points]);
    const all = subject.options ?? [...new Set(along.map((point) => subject.round(subject.decode(point))))];
    const isShort = subject.options || all.length <= SHORT.values;
    return (isShort ? all : roundValues(subject, inner))
      .filter((value) => elites.some((bot) => value !== usualValue(subject, bot)))
      .map((value) => ({ subject, value }));
  });
}
