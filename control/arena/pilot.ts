import type { Random } from "../model/math/random.ts";
import type { CardId } from "./cards.ts";
import { advance, distance, FIELD, nearest, type Point, toward, unit, veer } from "./geometry.ts";
import type { Persona } from "./persona.ts";
import { type Controls, type Enemy, type Game, SHIP_RADIUS } from "./state.ts";
import { GUN_RANGE, SHOT_SPEED } from "./weapons.ts";

const WALL_RANGE = 90;
const BULLET_RANGE = 110;
/** The pilot warps out when this much danger is inside its warp gap. An ordinary enemy counts as 1. */
const WARP_DANGER = 2;

export function chooseCard(game: Game, persona: Persona, random: Random): CardId {
  return game.offer
    .map((id) => ({ id, score: persona.scoreCard(game, id, random) }))
    .reduce((best, card) => (card.score > best.score ? card : best)).id;
}

/** One decision. The ship flies along the sum of everything that pulls and pushes it. */
export function decide(game: Game, persona: Persona, random: Random): Controls {
  const { ship, enemies } = game;
  const force = { x: 0, y: 0 };
  let smallestGap = Infinity;
  let crowding = 0;

  for (const enemy of enemies) {
    const gap = distance(ship, enemy) - enemy.radius - SHIP_RADIUS;
    const danger = enemy.kind === "elite" ? persona.eliteDanger : enemy.kind === "boss" ? 2 : 1;
    const range = enemy.kind === "boss" ? persona.bossRange : persona.kiteRange * Math.sqrt(danger);
    if (gap < range) advance(force, toward(enemy, ship), 2 * danger * (1 - gap / range));
    if (gap < persona.warpGap) crowding += danger;
    smallestGap = Math.min(smallestGap, gap);
  }

  const target = nearest(ship, enemies);
  const prize = nearest(ship, game.coins) ?? target;
  if (prize) advance(force, toward(ship, prize), persona.seek);
  if (target) advance(force, around(ship, target), persona.orbit);
  dodgeBullets(game, force);
  force.x += wallPush(ship.x) - wallPush(FIELD.width - ship.x);
  force.y += wallPush(ship.y) - wallPush(FIELD.height - ship.y);

  const inRange = target && distance(ship, target) < GUN_RANGE;
  return {
    move: unit(force.x, force.y),
    aim: inRange ? veer(lead(ship, target), random.between(-1, 1) * persona.aimError) : { x: 0, y: 0 },
    dash: smallestGap >= persona.dashMin && smallestGap <= persona.dashMax,
    warp: crowding >= WARP_DANGER,
  };
}

/** The direction that circles `centre`, whichever way leads nearer the middle of the field. */
function around(ship: Point, centre: Point): Point {
  const { x, y } = toward(ship, centre);
  const side = -y * (FIELD.width / 2 - ship.x) + x * (FIELD.height / 2 - ship.y) >= 0 ? 1 : -1;
  return { x: -y * side, y: x * side };
}

/** Steps sideways out of the path of each bullet that is coming close. */
function dodgeBullets({ ship, bullets }: Game, force: Point): void {
  for (const { x, y, heading } of bullets) {
    const ahead = (ship.x - x) * heading.x + (ship.y - y) * heading.y;
    const aside = (ship.y - y) * heading.x - (ship.x - x) * heading.y;
    if (ahead < 0 || ahead > BULLET_RANGE || Math.abs(aside) > 2.5 * SHIP_RADIUS) continue;
    advance(force, { x: -heading.y, y: heading.x }, aside < 0 ? -1.5 : 1.5);
  }
}

function wallPush(gap: number): number {
  return gap < WALL_RANGE ? 2 * (1 - gap / WALL_RANGE) : 0;
}

/** Aims where the target will be when a shot gets there. */
function lead(ship: Point, target: Enemy): Point {
  const ahead = { x: target.x, y: target.y };
  advance(ahead, target.heading, (target.speed * distance(ship, target)) / SHOT_SPEED);
  return toward(ship, ahead);
}
