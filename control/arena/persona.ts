import { DEFAULT_SPEC } from "../model/default-spec.ts";
import { convertGenome } from "../model/genes/genome.ts";
import type { Random } from "../model/math/random.ts";
import type { Genome } from "../protocol/genome.ts";
import { CARDS, type CardId } from "./cards.ts";
import type { Game } from "./state.ts";

interface Skill {
  /** How long the pilot keeps to one decision. */
  reactionTicks: number;
  /** The largest error in its aim, as the tangent of an angle. */
  aimError: number;
}

const SKILLS = new Map<string, Skill>([
  ["weak", { reactionTicks: 8, aimError: 0.22 }],
  ["median", { reactionTicks: 5, aimError: 0.14 }],
  ["strong", { reactionTicks: 3, aimError: 0.07 }],
]);

/** No player picks by the numbers alone. Build genes must outweigh this to make themselves felt. */
const WHIM = 0.35;

/** Everything that makes one bot play unlike another. This file is the only one that reads a genome. */
export type Persona = ReturnType<typeof personaOf>;

export function personaOf(posted: Genome, skillName: string) {
  const skill = SKILLS.get(skillName);
  if (!skill)
    throw new RangeError(`skill must be one of ${[...SKILLS.keys()].join(", ")} (got ${skillName})`);
  const { genes, weapon_pref } = convertGenome(DEFAULT_SPEC, posted);
  const gene = (name: keyof typeof DEFAULT_SPEC.genes): number =>
    Number(genes[name] ?? DEFAULT_SPEC.genes[name].default);
  return {
    // Spreading the skill here would give each persona a shape of its own, which slows the pilot's loop.
    reactionTicks: skill.reactionTicks,
    aimError: skill.aimError,
    // A playstyle gene multiplies a constant of the pilot.
    seek: 0.5 * gene("engage_seek"),
    orbit: 0.5 * gene("orbit"),
    kiteRange: 110 * gene("kite"),
    dashMin: 10 * gene("dash_min"),
    dashMax: 36 * gene("dash_max"),
    warpGap: 50 * gene("warp_gap"),
    eliteDanger: 1.5 * gene("elite_danger"),
    bossRange: 170 * gene("boss_flee"),
    // A build gene adds to the score of a card.
    scoreCard(game: Game, id: CardId, random: Random): number {
      const { appeal, roles, kind } = CARDS[id];
      return (
        gene("w_base") * appeal +
        roles.reduce((sum, role) => sum + gene(`w_${role}`), 0) / roles.length +
        (kind === "drone" ? gene("w_drone") : 0) +
        (game.cards[id] === 0 ? gene("new_weapon_bias") : 0) +
        (weapon_pref[id] ?? 0) +
        random.between(0, WHIM)
      );
    },
  };
}
