import { DEFAULT_SPEC } from "../src/core/default-spec.ts";
import { seededRandom } from "../src/core/random.ts";
import { type RoleCounts, rolePlayed } from "../src/core/role-played.ts";
import type { Genome } from "../src/core/wire/genome.ts";
import { CARDS, type CardId } from "./cards.ts";
import { step } from "./game.ts";
import { takeCard } from "./loot.ts";
import { personaOf } from "./persona.ts";
import { chooseCard, decide } from "./pilot.ts";
import { newGame, TICKS_PER_SECOND } from "./state.ts";

/** Half an hour of play. */
export const DEFAULT_MAX_TICKS = 1800 * TICKS_PER_SECOND;

export interface RunOrder {
  genome: Genome;
  /** The target, which only settles ties in the role played. */
  role: string;
  skill: string;
  seed: number | string;
  max_ticks?: number;
}

export interface RunOutcome {
  survival_s: number;
  gold: number;
  /** The role played. */
  role: string;
  capped: boolean;
  taken: RoleCounts;
  offered: RoleCounts;
}

/** Plays one run to its end. The same order gives the same outcome, in any JavaScript engine. */
export function flyArena({ genome, role, skill, seed, max_ticks = DEFAULT_MAX_TICKS }: RunOrder): RunOutcome {
  const game = newGame(seed);
  const persona = personaOf(genome, skill);
  const random = seededRandom(seed, "pilot");

  let controls = decide(game, persona, random);
  while (game.ship.hull > 0 && game.tick < max_ticks) {
    step(game, controls);
    if (game.offer.length > 0) takeCard(game, chooseCard(game, persona, random));
    if (game.tick % persona.reactionTicks === 0) controls = decide(game, persona, random);
  }

  const [taken, offered] = [countRoles(game.taken), countRoles(game.offered)];
  return {
    survival_s: game.tick / TICKS_PER_SECOND,
    gold: game.gold,
    role: rolePlayed(DEFAULT_SPEC.roles, role, taken, offered),
    capped: game.ship.hull > 0,
    taken,
    offered,
  };
}

function countRoles(cards: CardId[]): RoleCounts {
  const counts: Record<string, number> = {};
  for (const role of cards.flatMap((id) => CARDS[id].roles)) counts[role] = (counts[role] ?? 0) + 1;
  return counts;
}
