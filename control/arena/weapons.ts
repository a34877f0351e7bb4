import { advance, nearest, type Point, toward, veer, within } from "./geometry.ts";
import { every, type Game, retain } from "./state.ts";

export const SHOT_SPEED = 18;
export const GUN_RANGE = 270;

const SCATTER_FAN = [-0.3, -0.1, 0.1, 0.3];

/** Every weapon fires by itself, on its own beat. The aimed ones hold fire while `aim` is zero. */
export function fireWeapons(game: Game, aim: Point): void {
  const { cards, ship, knobs } = game;
  if (aim.x !== 0 || aim.y !== 0) {
    if (every(game, 6)) fire(game, aim, 10 + 3 * cards.cannon * knobs.cannon_damage, GUN_RANGE);
    if (cards.scatter > 0 && every(game, 24)) {
      for (const slope of SCATTER_FAN)
        fire(game, veer(aim, slope), (3 + 3 * cards.scatter) * knobs.scatter_damage, 160);
    }
    if (cards.railgun > 0 && every(game, 40))
      fireBeam(game, aim, (8 + 12 * cards.railgun) * knobs.railgun_damage);
  }
  if (cards.strike_drone > 0 && every(game, 16)) {
    const target = nearest(ship, game.enemies, 170);
    if (target) target.hull -= (2 + 4 * cards.strike_drone) * knobs.strike_drone_damage;
  }
  if (cards.guard_drone > 0 && every(game, 44 - 6 * cards.guard_drone)) guard(game);
  if (cards.mines > 0 && every(game, 50)) {
    game.mines.push({
      x: ship.x,
      y: ship.y,
      value: (6 + 8 * cards.mines) * knobs.mines_damage,
      ends: game.tick + 200,
    });
  }
}

export function moveShots(game: Game): void {
  retain(game.shots, (shot) => {
    advance(shot, shot.heading, shot.speed);
    for (const enemy of game.enemies) {
      if (enemy.hull <= 0 || !within(shot, enemy, enemy.radius + 5)) continue;
      enemy.hull -= shot.damage;
      return false;
    }
    return game.tick < shot.ends;
  });
  retain(game.mines, (mine) => {
    if (!nearest(mine, game.enemies, 25)) return game.tick < mine.ends;
    for (const enemy of game.enemies) if (within(mine, enemy, 60)) enemy.hull -= mine.value;
    return false;
  });
}

function fire({ ship, shots, tick }: Game, heading: Point, damage: number, range: number): void {
  shots.push({
    x: ship.x,
    y: ship.y,
    heading,
    speed: SHOT_SPEED,
    damage,
    ends: tick + Math.ceil(range / SHOT_SPEED),
  });
}

function fireBeam({ ship, enemies }: Game, aim: Point, damage: number): void {
  for (const enemy of enemies) {
    const x = enemy.x - ship.x;
    const y = enemy.y - ship.y;
    const isAhead = x * aim.x + y * aim.y > 0;
    if (isAhead && Math.abs(x * aim.y - y * aim.x) < enemy.radius + 8) enemy.hull -= damage;
  }
}

function guard({ ship, bullets, enemies }: Game): void {
  retain(bullets, (bullet) => !within(bullet, ship, 90));
  const intruder = nearest(ship, enemies, 70);
  if (intruder && intruder.kind !== "boss") advance(intruder, toward(ship, intruder), 60);
}
