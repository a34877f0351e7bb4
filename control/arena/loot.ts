import { WEAPON_IDS } from "../model/default-spec.ts";
import { type CardId, MAX_CARD_LEVEL } from "./cards.ts";
import { keepInField, within } from "./geometry.ts";
import { repair } from "./ship.ts";
import { every, type Game, retain } from "./state.ts";

const COIN_TICKS = 240;

/** Dead enemies leave their gold on the field, and the ship collects what it comes near. */
export function collectLoot(game: Game): void {
  const { cards, ship, tick } = game;
  retain(game.enemies, (enemy) => {
    if (enemy.hull > 0) return true;
    const coin = { x: enemy.x, y: enemy.y, value: enemy.gold, ends: tick + COIN_TICKS };
    keepInField(coin);
    game.coins.push(coin);
    repair(game, 0.7 * cards.leech);
    return false;
  });

  const reach = 40 + 18 * cards.magnet;
  let fetches = every(game, 80) ? cards.scout_drone : 0;
  retain(game.coins, (coin) => {
    if (!within(coin, ship, reach) && fetches-- <= 0) return tick < coin.ends;
    game.gold += coin.value * (1 + 0.125 * cards.magnet);
    return false;
  });
}

/** The first two cards are free, so that even a short run has played a role. */
function goldForLevel(level: number): number {
  const paid = Math.max(0, level - 2);
  return paid * (5 + paid);
}

/** Deals an offer when the gold collected has earned a level. */
export function levelUp(game: Game): void {
  if (game.offer.length > 0 || game.gold < goldForLevel(game.level + 1)) return;
  game.level++;
  const deck = WEAPON_IDS.filter((id) => game.cards[id] < MAX_CARD_LEVEL && id !== game.knobs.banned_card);
  game.offer = game.random.cards.sample(deck, game.knobs.cards_per_offer);
}

export function takeCard(game: Game, id: CardId): void {
  if (!game.offer.includes(id)) throw new RangeError(`${id} is not on offer`);
  game.cards[id]++;
  game.taken.push(id);
  game.offered.push(...game.offer);
  game.offer = [];
}
