/** The benchmark's tasks, which half each is in, and who is tried on it. */

import { seededRandom } from "../../model/math/random.ts";
import { ARENA } from "./tasks/arena.ts";
import { bbobTask } from "./tasks/bbob.ts";
import { BOUTS } from "./tasks/bouts.ts";
import { controlWorld } from "./tasks/control.ts";
import { SYSTEMS } from "./tasks/control-systems.ts";
import { diversityTask, LANDSCAPES } from "./tasks/diversity.ts";
import { HAZARDS } from "./tasks/hazards.ts";
import { LANDER } from "./tasks/lander.ts";
import { type Task, taskOfWorld } from "./tasks/task.ts";
import { MATCHES, winningTask } from "./tasks/winning.ts";
import { makeWorld, WORLDS } from "./tasks/worlds.ts";

export type Family = "noise-free" | "noisy" | "bbob" | "control" | "winning" | "bouts" | "worlds" | "hazards";

export interface Peer {
  method: string;
  settings: number[];
  /** For one that is too slow for all of a task's seeds and runs. */
  most?: { seeds: number; runs: number };
}

export interface Entry {
  name: string;
  family: Family;
  /** The planner's design and constants were chosen without a look at these. */
  isHeldOut: boolean;
  make(seed: string): Task | Promise<Task>;
  /** The numbers of runs at which the elites are judged. */
  marks: number[];
  seeds: number;
  peers: Peer[];
}

/** Every combination of one value from each list. */
function tried(method: string, ...lists: number[][]): Peer[] {
  return lists
    .reduce<number[][]>((ways, list) => ways.flatMap((way) => list.map((value) => [...way, value])), [[]])
    .map((settings) => ({ method, settings }));
}

const tpe = (seeds: number, runs: number): Peer => ({ method: "tpe", settings: [1], most: { seeds, runs } });

const HELD_OUT = ["plateau", "schwefel"];

const diversity = Object.entries(LANDSCAPES).flatMap(([name, landscape]) =>
  [false, true].map(
    (isNoisy): Entry => ({
      name: isNoisy ? `noisy ${name}` : name,
      family: isNoisy ? "noisy" : "noise-free",
      isHeldOut: HELD_OUT.includes(name),
      make: () => diversityTask(landscape, isNoisy),
      marks: [2000, 10_000],
      seeds: 5,
      peers: [
        ...tried("map-elites", [0.01, 0.03, 0.1], [0.2, 0.5]),
        ...tried("cma-mae", [0.02, 0.06, 0.2], [0.02, 0.2], [2]),
        ...tried("extract-me", [0.01, 0.03, 0.1], [0.2, 0.5]),
      ],
    }),
  ),
);

const numbers = (first: number, count: number): number[] =>
  Array.from({ length: count }, (_, n) => first + n);

const bbob = [...numbers(101, 30), ...numbers(1, 24)].map(
  (number): Entry => ({
    name: `f${number}`,
    family: "bbob",
    isHeldOut: false,
    make: (seed) => bbobTask(number, seededRandom(number, seed)),
    marks: [2000],
    seeds: 5,
    peers: tried("cma-es", [10, 40], [0.2]),
  }),
);

const pilots = {
  ...Object.fromEntries(Object.entries(SYSTEMS).map(([name, system]) => [name, controlWorld(system)])),
  lander: LANDER,
};

const control = Object.entries(pilots).map(
  ([name, world]): Entry => ({
    name,
    family: "control",
    isHeldOut: false,
    make: () => taskOfWorld(world),
    marks: [5000, 10_000],
    seeds: name === "lander" ? 8 : 5,
    peers: [
      ...[...tried("cma-es", [10, 24, 64], [0.1, 0.25]), ...tried("extract-me", [0.05, 0.15], [0.1])].map(
        (peer) => ({ ...peer, most: { seeds: 8, runs: 5000 } }),
      ),
      tpe(1, 5000),
    ],
  }),
);

/** A run of it costs a hundred times a world's, so it has fewer tries. */
const arena: Entry = {
  name: "arena",
  family: "control",
  isHeldOut: false,
  make: () => taskOfWorld(ARENA),
  marks: [5000, 10_000],
  seeds: 3,
  peers: tried("extract-me", [0.1, 0.2], [0.1]).map((peer) => ({ ...peer, most: { seeds: 3, runs: 5000 } })),
};

const winning = Object.entries(MATCHES).map(
  ([name, match]): Entry => ({
    name,
    family: "winning",
    isHeldOut: false,
    make: () => winningTask(match),
    marks: [3000],
    seeds: 8,
    peers: [
      ...["default", "best possible"].map((method) => ({
        method,
        settings: [],
        most: { seeds: 1, runs: 3000 },
      })),
      ...tried("extract-me", [0.05, 0.1, 0.2], [0.1]),
    ],
  }),
);

const bouts = Object.entries(BOUTS).map(
  ([name, world]): Entry => ({
    name,
    family: "bouts",
    isHeldOut: true,
    make: () => taskOfWorld(world),
    marks: [3000, 6000],
    seeds: 8,
    peers: [...tried("cma-es", [24, 64, 160], [0.1, 0.25]), ...tried("extract-me", [0.05, 0.1, 0.2], [0.1])],
  }),
);

const worlds = Object.entries(WORLDS).map(
  ([name, shape]): Entry => ({
    name,
    family: "worlds",
    isHeldOut: false,
    make: (seed) => taskOfWorld(makeWorld(shape, `${name} ${seed}`)),
    marks: [2000, 20_000],
    seeds: 3,
    peers: [...tried("extract-me", [0.05, 0.1, 0.15], [0.1]), ...tried("classic")],
  }),
);

const hazards = Object.entries(HAZARDS).map(
  ([name, task]): Entry => ({
    name,
    family: "hazards",
    isHeldOut: false,
    make: () => task,
    marks: [1000],
    seeds: 10,
    peers: [],
  }),
);

export const SUITE: Entry[] = [
  ...diversity,
  ...bbob,
  ...control,
  arena,
  ...winning,
  ...bouts,
  ...worlds,
  ...hazards,
];
