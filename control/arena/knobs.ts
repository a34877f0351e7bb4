import { WEAPON_IDS } from "../model/default-spec.ts";
import type { KnobSpecs } from "../protocol/knobs.ts";

/** The cards that have a knob for their damage. */
export const PATCHABLE = ["cannon", "scatter", "railgun", "strike_drone", "mines"] as const;

/** What the game does today. A card's `_damage` multiplies the damage that the card adds. */
export const USUAL_KNOBS = {
  cannon_damage: 1,
  scatter_damage: 1,
  railgun_damage: 1,
  strike_drone_damage: 1,
  mines_damage: 1,
  plating_hull: 22,
  nanites_repair: 0.035,
  cards_per_offer: 3,
  dash: true,
  banned_card: "none",
};
export type ArenaKnobs = typeof USUAL_KNOBS;

const FACTOR = { min: 0.25, max: 4, default: 1, scale: "log" } as const;

/** The arena's `knobs.json`. */
export const ARENA_KNOBS: KnobSpecs = {
  ...Object.fromEntries(PATCHABLE.map((card) => [`${card}_damage`, FACTOR])),
  plating_hull: { type: "int", min: 5, max: 60, default: USUAL_KNOBS.plating_hull },
  nanites_repair: { min: 0, max: 0.1, step: 0.005, default: USUAL_KNOBS.nanites_repair },
  cards_per_offer: { type: "int", min: 1, max: 5, default: USUAL_KNOBS.cards_per_offer },
  dash: { type: "bool", default: USUAL_KNOBS.dash },
  banned_card: { type: "choice", options: ["none", ...WEAPON_IDS], default: USUAL_KNOBS.banned_card },
};
