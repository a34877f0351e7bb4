import type { WEAPON_IDS } from "../model/default-spec.ts";

export type CardId = (typeof WEAPON_IDS)[number];
type Role = "tank" | "support" | "damage" | "utility";

interface Card {
  kind: "weapon" | "drone" | "upgrade";
  roles: Role[];
  /** How good a designer would guess it is. The guess is fair but not right, so a genome can beat it. */
  appeal: number;
}

export const MAX_CARD_LEVEL = 5;

export const CARDS: Record<CardId, Card> = {
  /** A larger hull. */
  plating: { kind: "upgrade", roles: ["tank"], appeal: 0.6 },
  /** A shield that recharges. */
  barrier: { kind: "upgrade", roles: ["tank"], appeal: 0.55 },
  /** Softens collisions, and hurts the enemy in them. */
  thorns: { kind: "weapon", roles: ["tank"], appeal: 0.45 },
  /** Shoots down bullets, and shoves the nearest enemy away. */
  guard_drone: { kind: "drone", roles: ["tank"], appeal: 0.5 },
  /** Steady repair. */
  nanites: { kind: "upgrade", roles: ["support"], appeal: 0.6 },
  /** A burst of repair when the hull is below half. */
  medic_drone: { kind: "drone", roles: ["support"], appeal: 0.5 },
  /** Slows nearby enemies. */
  stasis: { kind: "weapon", roles: ["support", "utility"], appeal: 0.4 },
  /** Repair for every kill. */
  leech: { kind: "upgrade", roles: ["support"], appeal: 0.5 },
  /** A harder main gun. */
  cannon: { kind: "weapon", roles: ["damage"], appeal: 0.65 },
  /** A short fan of pellets. */
  scatter: { kind: "weapon", roles: ["damage"], appeal: 0.5 },
  /** A slow beam through everything in line. */
  railgun: { kind: "weapon", roles: ["damage"], appeal: 0.55 },
  /** Zaps the nearest enemy, and never misses. */
  strike_drone: { kind: "drone", roles: ["damage"], appeal: 0.45 },
  /** More speed, and a dash that is ready sooner. */
  thrusters: { kind: "upgrade", roles: ["utility"], appeal: 0.6 },
  /** Collects gold from further away, and gets more from it. */
  magnet: { kind: "upgrade", roles: ["utility"], appeal: 0.55 },
  /** Leaves mines in the ship's wake. */
  mines: { kind: "weapon", roles: ["utility"], appeal: 0.45 },
  /** Fetches far gold, and has the warp ready sooner. */
  scout_drone: { kind: "drone", roles: ["utility"], appeal: 0.5 },
};
