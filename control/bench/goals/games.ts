/** Small games with a known answer. A seed draws the answer, and no run shares its luck with another. */

import { splitCell } from "../../model/cell.ts";
import type { Random } from "../../model/math/random.ts";
import type { Job } from "../../protocol/jobs.ts";
import type { Elite } from "../../protocol/personas.ts";
import type { PlayedRun } from "../shared/play-jobs.ts";

export interface Game {
  spec: object;
  runs: number;
  play(job: Job): PlayedRun;
  /** How far each elite is from the answer. Up to 1 counts as right. */
  miss(elite: Elite): number;
}

type Genes = Job["genome"]["genes"];

const UNIT = { min: 0, max: 1, default: 0.5 };
const OPENINGS = ["rush", "eco", "turtle", "cheese"];

/** Right is the three coarse genes exactly, and the rate within a factor of two. */
function cost(random: Random): Game {
  const best = {
    rate: 10 ** random.between(-4.5, -1.5),
    depth: 1 + random.below(8),
    items: random.chance(0.5),
    opening: random.pick(OPENINGS),
  };
  const errorsOf = ({ rate, depth, items, opening }: Genes): number[] => [
    Math.abs(Math.log10(Number(rate) / best.rate)),
    Math.abs(Number(depth) - best.depth),
    Number(items !== best.items),
    Number(opening !== best.opening),
  ];
  return {
    spec: {
      roles: ["bot"],
      skills: ["any"],
      genes: {
        rate: { min: 0.00001, max: 0.1, default: 0.0003, scale: "log" },
        depth: { type: "int", min: 1, max: 8, default: 3 },
        items: { type: "bool", default: false },
        opening: { type: "choice", options: OPENINGS, default: "eco" },
      },
      objective: { label: "cost", goal: "min", min: 0, max: 1000 },
    },
    runs: 1500,
    play({ cell, genome }) {
      const [rate = 0, depth = 0, items = 0, opening = 0] = errorsOf(genome.genes);
      const mean = 10 + 4 * rate ** 2 + 1.5 * depth + 3 * items + 3 * opening;
      return { cell, value: mean + random.gaussian() };
    },
    miss({ genome }) {
      const [rate = 0, ...coarse] = errorsOf(genome.genes);
      return Math.max(rate / Math.log10(2), ...coarse.map((error) => 2 * error));
    },
  };
}

/** Right is a true win rate within 0.07 of the skill's target. */
function targets(random: Random): Game {
  const wanted: Record<string, number> = { easy: 0.25, hard: 0.7 };
  const [aim, calm, usual] = [random.between(3, 7), random.between(0.2, 0.8), random.between(-1, 1)];
  const rateOf = (genes: Genes): number => {
    const edge =
      usual +
      aim * (Number(genes.aim) - 0.5) -
      4 * (Number(genes.calm) - calm) ** 2 +
      0.2 * (Number(genes.depth) - 3) +
      (genes.opening === "rush" ? 0.5 : 0);
    return 1 / (1 + Math.exp(-edge));
  };
  return {
    spec: {
      roles: ["bot"],
      skills: Object.keys(wanted),
      genes: {
        aim: UNIT,
        calm: UNIT,
        idle: UNIT,
        depth: { type: "int", min: 1, max: 6, default: 3 },
        opening: { type: "choice", options: OPENINGS, default: "eco" },
      },
      objective: { label: "win rate", kind: "win", goal: "target", targets: wanted },
    },
    runs: 4000,
    play: ({ cell, genome }) => ({ cell, value: random.chance(rateOf(genome.genes)) }),
    miss: ({ cell, genome }) => Math.abs(rateOf(genome.genes) - (wanted[splitCell(cell).skill] ?? 0)) / 0.07,
  };
}

/** A run's measure has a standard deviation of one bin. Right is a true measure in the cell, or a quarter of a bin from it. */
function noisyMeasure(random: Random): Game {
  const bins = 5;
  // The score pulls every elite toward one style, and so to the edge of its cell.
  const [favoured, calm] = [random.uniform(), random.between(0.2, 0.8)];
  const styleOf = ({ bold }: Genes): number => Number(bold);
  return {
    spec: {
      skills: ["any"],
      genes: { bold: UNIT, calm: UNIT, idle: UNIT },
      measures: { fights: { min: 0, max: 1, bins } },
      objective: { label: "score", min: -1000, max: 1000 },
    },
    runs: 3000,
    play({ cell, genome: { genes } }) {
      const mean = 100 - 40 * Math.abs(styleOf(genes) - favoured) - 100 * (Number(genes.calm) - calm) ** 2;
      return {
        cell,
        value: mean + 5 * random.gaussian(),
        measures: { fights: styleOf(genes) + random.gaussian() / bins },
      };
    },
    miss({ cell, genome }) {
      const middle = Number(splitCell(cell).role.replace("fights", "")) - 0.5;
      return Math.max(0, Math.abs(bins * styleOf(genome.genes) - middle) - 0.5) / 0.25;
    },
  };
}

/** One run in four plays the hero and scores 100, whatever its genes. Right is within three standard errors of that. */
function hero(random: Random): Game {
  return {
    spec: {
      roles: ["hero", "extra"],
      skills: ["any"],
      genes: { idle: UNIT },
      objective: { label: "score", min: 0, max: 100 },
    },
    runs: 3000,
    play: () => (random.chance(0.25) ? { cell: "hero:any", value: 100 } : { cell: "extra:any", value: 0 }),
    miss({ cell, verified_s, verified_samples, fidelity }) {
      const heroic = cell === "hero:any" ? Number(fidelity) : 1 - Number(fidelity);
      const gap = Math.max(Math.abs(Number(verified_s) / 100 - 0.25), Math.abs(heroic - 0.25));
      return verified_samples < 10 ? Infinity : gap / (3 * Math.sqrt((0.25 * 0.75) / verified_samples));
    },
  };
}

export const GAMES: Record<string, (random: Random) => Game> = {
  "a cost over a log, an int, a bool and a choice gene": cost,
  "win rates of 0.25 and 0.7": targets,
  "a measure whose noise is as wide as a bin": noisyMeasure,
  "a hero in one run of four": hero,
};
