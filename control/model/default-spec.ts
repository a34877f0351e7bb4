import type { Spec } from "../protocol/spec.ts";

/** The arena's cards. */
export const WEAPON_IDS = [
  "plating",
  "barrier",
  "thorns",
  "guard_drone",
  "nanites",
  "medic_drone",
  "stasis",
  "leech",
  "cannon",
  "scatter",
  "railgun",
  "strike_drone",
  "thrusters",
  "magnet",
  "mines",
  "scout_drone",
] as const;

const build = { min: -2, max: 2, default: 0 };
const playstyle = { min: 0.5, max: 2, default: 1 };

/** The arena's spec, which every archive starts from. */
export const DEFAULT_SPEC = {
  genome_version: 1,
  roles: ["tank", "support", "damage", "utility"],
  skills: ["weak", "median", "strong"],
  finders: ["soak", "tvos", "ios", "macos", "android", "linux", "windows", "web"],
  genes: {
    w_base: { min: 0, max: 2, default: 1 },
    w_tank: { ...build, role: "tank" },
    w_support: { ...build, role: "support" },
    w_damage: { ...build, role: "damage" },
    w_utility: { ...build, role: "utility" },
    w_drone: build,
    new_weapon_bias: build,
    engage_seek: playstyle,
    orbit: playstyle,
    kite: playstyle,
    dash_min: playstyle,
    dash_max: playstyle,
    warp_gap: playstyle,
    elite_danger: playstyle,
    boss_flee: playstyle,
  },
  weapons: [...WEAPON_IDS],
  objective: { label: "survival", unit: "s", min: 0, max: 86400 },
  rules: {
    min_samples: 4,
    candidate_max_samples: 12,
    n1_cv_prior: 0.6,
    calibrate_every: 200,
    approve_judges: false,
  },
} satisfies Spec;
