import { DEFAULT_SPEC } from "../model/default-spec.ts";
import { type Random, seededRandom } from "../model/math/random.ts";
import { type RoleCounts, rolePlayed } from "../model/role-played.ts";
import type { Genome } from "../protocol/genome.ts";
import { CARDS, type CardId } from "./cards.ts";
import { step } from "./game.ts";
import type { ArenaKnobs } from "./knobs.ts";
import { takeCard } from "./loot.ts";
import { type Persona, personaOf } from "./persona.ts";
import { chooseCard, decide } from "./pilot.ts";
import { type Controls, type Game, newGame, TICKS_PER_SECOND } from "./state.ts";

/** Half an hour of play. */
export const DEFAULT_MAX_TICKS = 1800 * TICKS_PER_SECOND;

export interface RunOrder {
  genome: Genome;
  /** The target, which only settles ties in the role played. */
  role: string;
  skill: string;
  seed: number | string;
  max_ticks?: number;
  knobs?: Partial<ArenaKnobs>;
}

export type RunOutcome = ArenaRun["outcome"];

/** One run, tick by tick. The same order gives the same run, in any JavaScript engine. */
export class ArenaRun {
  readonly game: Game;
  readonly #order: RunOrder;
  readonly #persona: Persona;
  readonly #random: Random;
  #controls: Controls;

  constructor(order: RunOrder) {
    this.game = newGame(order.seed, order.knobs);
    this.#order = order;
    this.#persona = personaOf(order.genome, order.skill);
    this.#random = seededRandom(order.seed, "pilot");
    this.#controls = decide(this.game, this.#persona, this.#random);
  }

  get isOver(): boolean {
    return this.game.ship.hull <= 0 || this.game.tick >= (this.#order.max_ticks ?? DEFAULT_MAX_TICKS);
  }

  /** The pilot plays one tick. */
  advance(): void {
    const { game } = this;
    step(game, this.#controls);
    if (game.offer.length > 0) takeCard(game, chooseCard(game, this.#persona, this.#random));
    if (game.tick % this.#persona.reactionTicks === 0)
      this.#controls = decide(game, this.#persona, this.#random);
  }

  /** As it stands. */
  get outcome() {
    const { game } = this;
    const [taken, offered] = [countRoles(game.taken), countRoles(game.offered)];
    return {
      survival_s: game.tick / TICKS_PER_SECOND,
      gold: game.gold,
      /** The role played. */
      role: rolePlayed(DEFAULT_SPEC.roles, this.#order.role, taken, offered),
      capped: game.ship.hull > 0,
      taken,
      offered,
    };
  }
}

export function playArena(order: RunOrder): RunOutcome {
  const run = new ArenaRun(order);
  while (!run.isOver) run.advance();
  return run.outcome;
}

function countRoles(cards: CardId[]): RoleCounts {
  const counts: Record<string, number> = {};
  for (const role of cards.flatMap((id) => CARDS[id].roles)) counts[role] = (counts[role] ?? 0) + 1;
  return counts;
}
