import { advance, distance, FIELD, keepInField, nearest, type Point } from "./geometry.ts";
import { BASE_HULL, type Controls, every, type Game } from "./state.ts";

const DASH = { ticks: 5, speed: 17, cooldown: 70 };
const WARP_COOLDOWN = 400;
const SAFE_AFTER_HIT = 5;
const SHIELD_DELAY = 80;

const WARP_SPOTS: Point[] = [0.2, 0.5, 0.8].flatMap((x) =>
  [0.25, 0.75].map((y) => ({ x: x * FIELD.width, y: y * FIELD.height })),
);

export function maxHull({ cards, knobs }: Game): number {
  return BASE_HULL + knobs.plating_hull * cards.plating;
}

export function moveShip(game: Game, controls: Controls): void {
  const { ship, cards, tick } = game;
  if (controls.warp && tick >= ship.warpReady) warp(game);
  if (tick < ship.dashEnds) {
    advance(ship, ship.heading, DASH.speed);
  } else {
    advance(ship, controls.move, 4.6 + 0.35 * cards.thrusters);
    if (controls.move.x !== 0 || controls.move.y !== 0) ship.heading = controls.move;
    if (controls.dash && game.knobs.dash && tick >= ship.dashReady) {
      ship.dashEnds = tick + 1 + DASH.ticks;
      ship.dashReady = tick + DASH.cooldown - 7 * cards.thrusters;
      ship.safeUntil = ship.dashEnds;
    }
  }
  keepInField(ship);
}

/** Jumps to the warp spot that is furthest from any enemy. */
function warp({ ship, enemies, cards, tick }: Game): void {
  const clearance = (spot: Point): number => distance(spot, nearest(spot, enemies) ?? ship);
  const { x, y } = WARP_SPOTS.reduce((best, spot) => (clearance(spot) > clearance(best) ? spot : best));
  ship.x = x;
  ship.y = y;
  ship.warpReady = tick + WARP_COOLDOWN - 50 * cards.scout_drone;
}

/** False when the ship could not be hurt just now. */
export function hurtShip({ ship, tick }: Game, damage: number): boolean {
  if (tick < ship.safeUntil) return false;
  const absorbed = Math.min(ship.shield, damage);
  ship.shield -= absorbed;
  ship.hull -= damage - absorbed;
  ship.lastHit = tick;
  ship.safeUntil = tick + SAFE_AFTER_HIT;
  return true;
}

/** A wreck stays a wreck. */
export function repair(game: Game, amount: number): void {
  if (game.ship.hull > 0) game.ship.hull = Math.min(maxHull(game), game.ship.hull + amount);
}

export function recover(game: Game): void {
  const { ship, cards, tick } = game;
  repair(game, 0.1 + game.knobs.nanites_repair * cards.nanites);
  if (every(game, 120) && ship.hull < maxHull(game) / 2) repair(game, 9 * cards.medic_drone);
  if (tick - ship.lastHit > SHIELD_DELAY) ship.shield = Math.min(11 * cards.barrier, ship.shield + 0.5);
}
