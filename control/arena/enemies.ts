import { advance, distance, keepInField, type Point, toward, veer, within } from "./geometry.ts";
import { hurtShip } from "./ship.ts";
import { type Enemy, type Game, retain, SHIP_RADIUS } from "./state.ts";

const GUNNER_RANGE = 220;
/** An elite stalks, stands still as a warning, then charges in a straight line. */
const CHARGE = { cycle: 70, windUp: 46, starts: 54, speed: 5 };
const BOSS_FAN = [-0.9, -0.55, -0.25, 0, 0.25, 0.55, 0.9];

export function moveEnemies(game: Game): void {
  const { ship, cards } = game;
  const stasisReach = cards.stasis > 0 ? 80 + 12 * cards.stasis : 0;
  for (const enemy of game.enemies) {
    enemy.age++;
    const gap = distance(enemy, ship) || 1;
    const pace = paceOf(enemy, gap);
    if (!isCommitted(enemy)) {
      enemy.heading.x = (ship.x - enemy.x) / gap;
      enemy.heading.y = (ship.y - enemy.y) / gap;
    }
    const drag = gap < stasisReach ? 0.82 - 0.07 * cards.stasis : 1;
    advance(enemy, enemy.heading, enemy.speed * pace * drag);
    if (enemy.kind === "elite") keepInField(enemy);

    if (enemy.kind === "gunner" && enemy.age % 50 === 0) shoot(game, enemy, enemy.heading, 1);
    if (enemy.kind === "boss" && enemy.age % 60 === 0) {
      for (const slope of BOSS_FAN) shoot(game, enemy, veer(enemy.heading, slope), 0.35);
    }
    if (gap < enemy.radius + SHIP_RADIUS) collide(game, enemy);
  }
}

export function moveBullets(game: Game): void {
  retain(game.bullets, (bullet) => {
    advance(bullet, bullet.heading, bullet.speed);
    if (within(bullet, game.ship, SHIP_RADIUS + 3)) return !hurtShip(game, bullet.damage);
    return game.tick < bullet.ends;
  });
}

/** An elite that is charging can no longer turn. */
function isCommitted({ kind, age }: Enemy): boolean {
  return kind === "elite" && age % CHARGE.cycle >= CHARGE.starts;
}

function paceOf(enemy: Enemy, gap: number): number {
  if (enemy.kind === "gunner") return gap > GUNNER_RANGE ? 1 : 0;
  if (isCommitted(enemy)) return CHARGE.speed;
  return enemy.kind === "elite" && enemy.age % CHARGE.cycle >= CHARGE.windUp ? 0 : 1;
}

function shoot(game: Game, from: Enemy, { x, y }: Point, strength: number): void {
  const damage = from.damage * strength;
  game.bullets.push({ x: from.x, y: from.y, heading: { x, y }, speed: 8, damage, ends: game.tick + 60 });
}

function collide(game: Game, enemy: Enemy): void {
  const { thorns } = game.cards;
  if (game.tick < game.ship.dashEnds) {
    enemy.hull -= 6;
  } else if (hurtShip(game, enemy.damage * (1 - 0.09 * thorns))) {
    enemy.hull -= 6 + 16 * thorns;
    if (enemy.kind !== "boss") advance(enemy, toward(game.ship, enemy), 30);
  }
}
