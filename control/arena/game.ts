import { moveBullets, moveEnemies } from "./enemies.ts";
import { collectLoot, levelUp } from "./loot.ts";
import { moveShip, recover } from "./ship.ts";
import type { Controls, Game } from "./state.ts";
import { spawnEnemies } from "./waves.ts";
import { fireWeapons, moveShots } from "./weapons.ts";

/** Plays one tick. The game knows nothing of genomes: a pilot and a person give it the same controls. */
export function step(game: Game, controls: Controls): void {
  spawnEnemies(game);
  moveShip(game, controls);
  fireWeapons(game, controls.aim);
  moveShots(game);
  collectLoot(game);
  moveEnemies(game);
  moveBullets(game);
  recover(game);
  levelUp(game);
  game.tick++;
}
