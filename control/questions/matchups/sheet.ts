/** What a designer reads of `matchups`. */

import { splitCell } from "../../model/cell.ts";
import {
  counted,
  estimateText,
  gainText,
  listed,
  MOST_NAMED,
  NONE,
  percentText,
  rangeText,
  scoreText,
} from "../../model/wording.ts";
import type { Entry, Sheet, SheetTable } from "../../protocol/sheet.ts";
import { scoreName, sizeText } from "../effect-wording.ts";
import { occasionFacts, said, tableOf } from "../sheet.ts";
import type { BotReport, MatchupsReport, Ranged } from "./report.ts";

/** One skill's bots, with the best rated first, and how any two of them did. */
interface Field {
  skill: string;
  bots: BotReport[];
  between(own: BotReport, other: BotReport): { lead: Ranged; winner: string | null } | undefined;
}

export function matchupsSheet(report: MatchupsReport): Sheet {
  const { objective, runs, evaluator, failures } = report;
  const fields = fieldsIn(report);
  const isWin = objective.kind === "win";
  const at = ({ skill }: Field): string => (fields.length > 1 ? ` at ${skill}` : "");
  const findings = fields.flatMap((field) => fieldSentences(report, field, at(field)));
  return {
    title: "Who beats whom",
    facts: [
      ...occasionFacts(report),
      `It played ${counted(runs, "run")}. Evaluator: ${evaluator ?? "the arena"}`,
    ],
    sentences: [
      ...warnings(report),
      ...(findings.length > 0 ? findings : [nothingShown(report)]),
      ...seatSentence(report),
      ...gapSentences(report),
    ],
    tables: [
      ...fields.flatMap((field) => [
        heatMap(report, field, at(field)),
        ...ratingsTable(report, field, at(field)),
      ]),
      ...tableOf({ title: "Runs that failed" }, failures, [
        ["Runs", ({ count }) => count.toLocaleString("en"), "number"],
        ["Message", ({ message }) => message, "wide"],
        [
          "Pairs",
          ({ pairs }) =>
            listed(
              pairs.map((pair) => pair.join(" against ")),
              MOST_NAMED,
            ),
          "wide",
        ],
        [
          "First seen",
          ({ example: { cell, seat, seed } }) => `${cell} in seat ${seat}, on seed ${seed}`,
          "wide",
        ],
      ]),
    ],
    method: [
      "Every two bots of a skill played both seats of seeds that learning never uses, and pairs that were still unclear got more runs.",
      isWin
        ? `A draw counts as half a win.${objective.goal === "min" ? " Less is better here, so a result of 0 counts as the win." : ""}`
        : `A lead is half the difference of the two bots' ${scoreName(objective)}, and is above 0 for the one that does better. Where both sides can gain, each is taken to want only to be ahead.`,
      "A range in brackets is a 95% interval for that one figure. The sentences and the marks allow for how many pairs there are, so that at most one report in 20 has a false one.",
      "They are about these bots, and another way to play a style may do better.",
    ],
  };
}

function fieldsIn({ bots, pairs }: MatchupsReport): Field[] {
  const minus = (value: number | null): number | null => value && -value;
  const sides = new Map(
    pairs.flatMap(({ a, b, lead, winner }) => [
      [`${a} ${b}`, { lead, winner }],
      [
        `${b} ${a}`,
        { lead: { mean: minus(lead.mean), low: minus(lead.high), high: minus(lead.low) }, winner },
      ],
    ]),
  );
  const skillOf = ({ cell }: BotReport): string => splitCell(cell).skill;
  return [...new Set(bots.map(skillOf))].map((skill) => ({
    skill,
    bots: bots
      .filter((bot) => skillOf(bot) === skill)
      .sort((x, y) => (y.rating ?? -Infinity) - (x.rating ?? -Infinity) || 0),
    between: (own, other) => sides.get(`${own.cell} ${other.cell}`),
  }));
}

const labelOf = ({ cell }: BotReport): string => splitCell(cell).role;
const nameOf = (bot: BotReport): string => (bot.is_default ? "the default genome" : labelOf(bot));

/** A lead as a win rate, such as "70% (66 to 74)", or else as "+2.10 (+1.20 to +3.00)". */
function leadText({ objective }: MatchupsReport, { mean, low, high }: Ranged, unit = ""): string {
  if (mean === null || low === null || high === null) return NONE;
  if (objective.kind !== "win") return gainText({ ...objective, unit }, { diff: mean, low, high });
  return `${percentText(0.5 + mean)} (${rangeText(objective, { low: 0.5 + low, high: 0.5 + high }).replaceAll("%", "")})`;
}

function fieldSentences(report: MatchupsReport, { bots, between }: Field, at: string): string[] {
  const { objective, circles } = report;
  const result = (lead?: Ranged): string =>
    `${objective.kind === "win" ? "wins" : "has a lead of"} ${lead ? leadText(report, lead, objective.unit) : NONE}`;
  const against = (own: BotReport, other: BotReport): string =>
    `${result(between(own, other)?.lead)} against ${nameOf(other)}`;

  const best = bots
    .filter(({ beats_all }) => beats_all)
    .flatMap((bot) =>
      bots
        .filter((other) => other !== bot && (!other.is_default || bots.length === 2))
        .sort((x, y) => (between(bot, x)?.lead.mean ?? 0) - (between(bot, y)?.lead.mean ?? 0))
        .slice(0, 1)
        .map((closest) =>
          bots.length === 2
            ? `${nameOf(bot)} ${against(bot, closest)}${at}, and so beats it.`
            : `${nameOf(bot)} beats every other style${at}: in its closest matchup it ${against(bot, closest)}.`,
        ),
    );

  const circle = circles.flat().flatMap((cell) => bots.filter((bot) => bot.cell === cell));
  const steps = circle.map((own, index) => ({ own, next: circle[(index + 1) % circle.length] ?? own }));
  const hidden = steps
    .filter(({ own, next }) => bots.indexOf(own) > bots.indexOf(next))
    .slice(0, 1)
    .map(
      ({ own, next }) =>
        `${listed(circle.map(nameOf))} counter one another in a circle${at}: ${listed(steps.map((step) => `${nameOf(step.own)} ${against(step.own, step.next)}`))}. The ratings hide this, since they put ${nameOf(own)} no higher than ${nameOf(next)}, which it beats.`,
    );

  const needless = bots
    .filter((bot) => bot.needless && !bot.is_default)
    .sort((x, y) => (y.against_mix.mean ?? 0) - (x.against_mix.mean ?? 0));
  const idle = needless
    .slice(0, 1)
    .map((first) =>
      needless.length === 1
        ? `${nameOf(first)} has no reason to be played${at}: it ${result(first.against_mix)} against the best mix of the others.`
        : `${listed(needless.map(nameOf), MOST_NAMED)} have no reason to be played${at}: the nearest, ${nameOf(first)}, ${result(first.against_mix)} against the best mix of the others.`,
    );
  // A style keeps the spelling that the spec gives it.
  return [...best, ...hidden, ...idle].map((sentence) => sentence.replace(/^the default/, "The default"));
}

function nothingShown({ pairs }: MatchupsReport): string {
  const decided = pairs.filter(({ winner }) => winner).length;
  return decided > 0
    ? `The runs show a winner in ${decided} of ${counted(pairs.length, "pair")}, and nothing about the field as a whole.`
    : "No bot is shown to beat another. A larger --runs shows smaller leads, and evolve --dry-run checks that the game reads its opponent.";
}

function warnings({ ignores_opponent, wins_add_up_to }: MatchupsReport): string[] {
  return said(
    ignores_opponent &&
      "The game seems to ignore the opponent: each bot scores about the same whomever it meets. Check that it plays the job's opponent.",
    wins_add_up_to !== null &&
      `Two bots' win rates against each other add up to ${percentText(wins_add_up_to)}, and not to 100%. Check that a draw is 0.5, and that the game plays the opponent as it plays the job's own bot. The rates below split the difference.`,
  );
}

function seatSentence({ objective, first_seat }: MatchupsReport): string[] {
  const { mean, low, high } = first_seat.lead;
  if (mean === null) return [];
  const score = `its ${scoreName(objective)} is ${estimateText(objective, first_seat.mean, first_seat)}`;
  if (!first_seat.shown) return [`The first seat is not shown to matter: ${score}.`];
  return [
    `The first seat ${mean > 0 ? "is worth" : "costs"} ${sizeText(objective, { diff: mean, low, high })} against an even game: ${score}.`,
  ];
}

function gapSentences({ pairs, failures, interrupted }: MatchupsReport): string[] {
  const missing = pairs.filter(({ mean }) => mean === null).length;
  return said(
    failures
      .slice(0, MOST_NAMED)
      .map(
        ({ count, message, pairs: where }) =>
          `${counted(count, "run")} failed, in ${where.length === 1 ? where.flat().join(" against ") : counted(where.length, "pair")}: ${message}`,
      ),
    missing > 0 &&
      `There is no figure for ${counted(missing, "pair")}, where too few runs finished or too many failed.`,
    interrupted && "It was interrupted, so this covers only what was played.",
  );
}

function heatMap(report: MatchupsReport, { bots, between }: Field, at: string): SheetTable {
  const { objective, pairs } = report;
  // Wins are shaded on a scale of at least 25 points, and scores by the widest interval's end, so that noise stays pale.
  const reach =
    pairs.reduce(
      (most, { lead }) => Math.max(most, -(lead.low ?? 0), lead.high ?? 0),
      objective.kind === "win" ? 0.25 : 0,
    ) || 1;
  const entry = (own: BotReport, other: BotReport): Entry => {
    const side = between(own, other);
    if (!side) return "";
    const mark = side.winner === null ? "" : side.winner === own.cell ? "▲ " : "▼ ";
    return { text: mark + leadText(report, side.lead), heat: (side.lead.mean ?? 0) / reach };
  };
  return {
    title: `Matchups${at}`,
    about: `The ${objective.kind === "win" ? "win rate" : `lead in ${objective.label}`} of each row against each column, over both seats. ▲ is shown to beat the column, and ▼ to lose to it.`,
    isHeatMap: true,
    columns: ["Bot", ...bots.map(labelOf)].map((head) => ({ head })),
    rows: bots.map((own) => [labelOf(own), ...bots.map((other) => entry(own, other))]),
  };
}

function ratingsTable(report: MatchupsReport, { bots }: Field, at: string): SheetTable[] {
  const isWin = report.objective.kind === "win";
  const figure = (value: number | null): string =>
    isWin ? String(Math.round(value ?? 0)).replace("-", "−") : scoreText(report.objective, value);
  const about = `${isWin ? "A rating 100 points higher predicts a win rate of 64%" : "The difference of two ratings predicts their lead"}. The equilibrium is the mix of bots that none of them beats.`;
  return tableOf({ title: `Ratings and shares${at}`, about }, bots, [
    ["Style", labelOf, "name"],
    ["Bot", ({ name }) => name, "name"],
    [
      "Rating",
      ({ rating, low, high }) =>
        rating === null ? NONE : `${figure(rating)} (${figure(low)} to ${figure(high)})`,
      "number",
    ],
    [
      "Share of the equilibrium",
      ({ share, share_low: low, share_high: high }) =>
        low === null ? NONE : estimateText({ ...report.objective, kind: "win" }, share, { low, high }),
      "number",
    ],
    [
      `${isWin ? "Win rate" : "Lead"} against it`,
      ({ against_mix }) => leadText(report, against_mix),
      "number",
    ],
  ]);
}
