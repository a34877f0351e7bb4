/** What `personactl worth` writes, and how it follows from the runs. */

import { sum } from "../../model/math/vector.ts";
import { failsOften } from "../../model/promotion.ts";
import type { GeneValue } from "../../protocol/genome.ts";
import type { Knobs } from "../../protocol/knobs.ts";
import type { Spec } from "../../protocol/spec.ts";
import { type Relearning, relearningFailures } from "../balance/setup.ts";
import { groupsOf, NO_VERDICT, winsBack } from "../comparison.ts";
import { byCause, type Failure } from "../failures.ts";
import { exampleOf, metBy } from "../field.ts";
import { headOf } from "../question.ts";
import { type Effect, effectOf } from "../statistics/effect.ts";
import { LEAST_SAMPLES } from "../statistics/estimate.ts";
import { ALPHA } from "../statistics/looks.ts";
import { type Budget, isGivenUp } from "./plan.ts";
import { isGene, type Setup } from "./setup.ts";
import { type Compared, runsAlike, type Series, type Study, type Tried, trialOf } from "./study.ts";

export interface SettingReport {
  name: string;
  value: GeneValue;
  overall: Effect;
  by_skill: (Effect & { skill: string })[];
  by_style: (Effect & { role: string; unadapted?: Effect })[];
  /** Those of a kind that the unchanged game did not have, or all if the value makes runs fail often. */
  failures: Failure[];
  /** With relearning: what it does to bots that have not adapted. */
  unadapted?: Effect;
  /** For a value that is worse for those: a `habit` if adapting is shown to win back over half, and `needed` if shown not to. */
  loss?: "needed" | "habit" | "unsure";
}

/** How a report's 5% is shared among its verdicts. The rest is kept back, as in `balance`, since the intervals are approximate. */
const CLAIM_SHARES = { overall: 0.6, groups: 0.2 };

export type WorthReport = ReturnType<typeof worthReportOf>;

export function worthReportOf(
  setup: Setup,
  { unchanged, tried }: Study,
  { isTight }: Budget,
  /** The runs leave out those of relearning. */
  play: { runs: number; interrupted: boolean },
) {
  const { evaluator, spec, elites, relearning } = setup;
  const isFailing = unchanged.map(({ runs }) => {
    const played = runs.filter((run) => "value" in run).length;
    return failsOften({ failed: runs.flat().length - played, played });
  });
  const usualCrashes = crashesIn(spec, unchanged, relearning);
  const subjects = [...new Set(tried.map(({ subject }) => subject))];
  const isByStyle = setup.field && !subjects.some(isGene);
  const shares = isByStyle ? { overall: CLAIM_SHARES.groups, groups: CLAIM_SHARES.overall } : CLAIM_SHARES;
  const claims = tried.length * (relearning ? 2 : 1);

  const reportOn = (setting: Tried): SettingReport => {
    const [main = [], unadapted = [], adapted = []] = [setting.main, setting.unadapted, setting.adapted].map(
      (all) => all.filter((_, place) => !isFailing[place]),
    );
    const [skills, roles] = [groupsOf(spec, "skill", main), groupsOf(spec, "role", main)];
    const groups = [...skills, ...roles].filter(({ members }) => members.length < main.length).length;
    const isFaulty = (members: Compared[], all: Compared[]): boolean => {
      const played = sum(members.map(({ scores }) => scores.count));
      const failed = sum(members.map(({ ended }) => ended.length)) - played;
      return failsOften({ failed, played }) || members.some((member) => isGivenUp(member, all));
    };
    const effectIn = (all: Compared[], group = main): Effect => {
      const members = all.filter(({ before }) =>
        group.some((of) => of.before.firstSeed === before.firstSeed),
      );
      const share = group.length === main.length ? shares.overall : shares.groups / groups;
      const effect = effectOf(
        members.filter(({ scores }) => scores.count > 0),
        {
          objective: spec.objective,
          alpha: ALPHA,
          claimAlpha: (ALPHA * share) / claims,
        },
      );
      return isFaulty(members, all) ? { ...effect, ...NO_VERDICT } : effect;
    };
    // Two searches end at different bots by luck alone. So a loss must also show for the unadapted bots, and a gain for the adapted.
    const effectOn = (group: Compared[]): Effect => {
      const effect = effectIn(main, group);
      const witness = { worse: unadapted, better: adapted, same: undefined, unsure: undefined }[
        effect.verdict
      ];
      const isLuck = setting.relearning && witness && effectIn(witness, group).verdict !== effect.verdict;
      return isLuck ? { ...effect, verdict: "unsure" } : effect;
    };

    const overall = effectOn(main);
    const before = effectIn(unadapted);
    const side = overall.low === null ? 0 : winsBack(main, unadapted);
    const changed = [...setting.main, ...setting.unadapted].map(({ after }) => after);
    const crashes = crashesIn(
      spec,
      [...new Set(changed)].filter((series) => !unchanged.includes(series)),
      setting.relearning,
      isGene(setting.subject) ? undefined : { [setting.subject.name]: setting.value },
    );
    return {
      name: setting.subject.name,
      value: setting.value,
      overall,
      by_skill: skills.map(({ name, members }) => ({ skill: name, ...effectOn(members) })),
      by_style: roles.map(({ name, members }) => ({
        role: name,
        ...effectOn(members),
        ...(isByStyle && setting.relearning && { unadapted: effectIn(unadapted, members) }),
      })),
      failures: crashes.flatMap(({ cause, failure }) =>
        usualCrashes.some((usual) => usual.cause === cause) && !isFaulty(main, main) ? [] : failure,
      ),
      ...(setting.relearning && { unadapted: before }),
      ...(setting.relearning &&
        before.verdict === "worse" && { loss: side > 0 ? "habit" : side < 0 ? "needed" : "unsure" }),
    };
  };

  const sizeOf = ({ overall, by_style }: SettingReport): number =>
    Math.max(
      ...(isByStyle ? by_style : [overall]).map(({ diff, low }) => (low === null ? -1 : Math.abs(diff))),
    );
  return {
    of: subjects.some(isGene) ? ("genes" as const) : ("knobs" as const),
    met: metBy(setup),
    /** A knob acts on both sides of a field, which may leave the overall mean no way to move. Then the styles tell its worth. */
    ranked_by: isByStyle ? ("style" as const) : ("overall" as const),
    ...headOf(setup),
    evaluator,
    ...play,
    /** Whether the runs were too few to spread evenly. */
    focused: isTight,
    relearn: relearning?.runs ?? null,
    /** With `relearn`: whether more of it was shown not to pay, under every setting. */
    settled: relearning ? [setup, ...tried].every((each) => each.relearning?.settled ?? true) : null,
    /** One that `fails_often` in the unchanged game is left out of every figure. */
    bots: elites.map(({ cell, name, genome_hash }, place) => ({
      cell,
      name,
      genome_hash,
      fails_often: isFailing[place] ?? false,
    })),
    /** The largest change comes first. */
    settings: tried.map(reportOn).sort((a, b) => sizeOf(b) - sizeOf(a)),
    /** The knobs or genes of which no value changed any run. */
    ignored: subjects
      .filter((subject) => {
        const alike = tried.filter((each) => each.subject === subject).map(runsAlike);
        return !alike.includes(0) && sum(alike) >= LEAST_SAMPLES;
      })
      .map(({ name }) => name),
    /** Of the unchanged game. */
    failures: usualCrashes.map(({ failure }) => failure),
  };
}

/** `knobs` are those of the relearning. */
function crashesIn(spec: Spec, all: Series[], relearning?: Relearning, knobs?: Knobs) {
  const failed = all.flatMap((series) =>
    series.runs.flatMap((run, turn) =>
      "error" in run ? { ...run, example: exampleOf(spec, trialOf(series, turn)) } : [],
    ),
  );
  return byCause([...failed, ...relearningFailures(relearning, knobs)]);
}
