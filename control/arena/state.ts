import { type Random, seededRandom } from "../model/math/random.ts";
import type { CardId } from "./cards.ts";
import { FIELD, type Point } from "./geometry.ts";
import { type ArenaKnobs, USUAL_KNOBS } from "./knobs.ts";

/** Distances are in field units, speeds in units a tick, and times in ticks. */
export const TICKS_PER_SECOND = 20;

export const SHIP_RADIUS = 10;

interface Ship extends Point {
  hull: number;
  shield: number;
  heading: Point;
  /** The ticks at which each of these ends or is ready again. */
  dashEnds: number;
  dashReady: number;
  warpReady: number;
  safeUntil: number;
  lastHit: number;
}

export type EnemyKind = "drifter" | "darter" | "gunner" | "elite" | "boss";

export interface Enemy extends Point {
  kind: EnemyKind;
  radius: number;
  speed: number;
  hull: number;
  damage: number;
  gold: number;
  heading: Point;
  /** Ticks since it appeared, which time its shots and charges. */
  age: number;
}

export interface Shot extends Point {
  heading: Point;
  speed: number;
  damage: number;
  ends: number;
}

/** Something that lies on the field until it is touched or `ends` comes. */
interface Drop extends Point {
  value: number;
  ends: number;
}

export interface Game {
  tick: number;
  ship: Ship;
  enemies: Enemy[];
  /** The ship's. */
  shots: Shot[];
  /** The enemies'. */
  bullets: Shot[];
  mines: Drop[];
  coins: Drop[];
  gold: number;
  level: number;
  cards: Record<CardId, number>;
  /** While this holds cards, one must be taken before the next tick. */
  offer: CardId[];
  taken: CardId[];
  offered: CardId[];
  knobs: ArenaKnobs;
  /** Separate streams, so that one seed sends every genome the same waves. */
  random: { waves: Random; cards: Random };
}

/** What a pilot or a player does in one tick. */
export interface Controls {
  move: Point;
  aim: Point;
  dash: boolean;
  warp: boolean;
}

export function newGame(seed: number | string, knobs?: Partial<ArenaKnobs>): Game {
  return {
    knobs: { ...USUAL_KNOBS, ...knobs },
    tick: 0,
    ship: {
      x: FIELD.width / 2,
      y: FIELD.height / 2,
      hull: BASE_HULL,
      shield: 0,
      heading: { x: 1, y: 0 },
      dashEnds: 0,
      dashReady: 0,
      warpReady: 0,
      safeUntil: 0,
      lastHit: 0,
    },
    enemies: [],
    shots: [],
    bullets: [],
    mines: [],
    coins: [],
    gold: 0,
    level: 0,
    cards: {
      plating: 0,
      barrier: 0,
      thorns: 0,
      guard_drone: 0,
      nanites: 0,
      medic_drone: 0,
      stasis: 0,
      leech: 0,
      cannon: 0,
      scatter: 0,
      railgun: 0,
      strike_drone: 0,
      thrusters: 0,
      magnet: 0,
      mines: 0,
      scout_drone: 0,
    },
    offer: [],
    taken: [],
    offered: [],
    random: { waves: seededRandom(seed, "waves"), cards: seededRandom(seed, "cards") },
  };
}

export const BASE_HULL = 100;

/** True once every `ticks`. */
export function every(game: Game, ticks: number): boolean {
  return game.tick % ticks === 0;
}

/** Drops the items that fail `keep`, in place: this runs several times a tick. */
export function retain<T>(items: T[], keep: (item: T) => boolean): void {
  let kept = 0;
  for (const item of items) if (keep(item)) items[kept++] = item;
  while (kept < items.length) items.pop();
}
