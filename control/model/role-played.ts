import { normalBelow } from "./math/normal.ts";

/** Cards by role tag. A card with two tags counts once under each. */
export type RoleCounts = Readonly<Record<string, number>>;

/**
 * The role whose share of the cards taken most exceeds its share of the cards offered, so that a role
 * does not win by being dealt often. A tie goes to the target if it is among the tied, else to the first role.
 */
export function rolePlayed(
  roles: readonly string[],
  target: string,
  taken: RoleCounts,
  offered: RoleCounts,
): string {
  const count = (counts: RoleCounts, role: string): number =>
    (Object.hasOwn(counts, role) ? counts[role] : undefined) ?? 0;
  const total = (counts: RoleCounts): number => roles.reduce((sum, role) => sum + count(counts, role), 0);
  const [allTaken, allOffered] = [total(taken), total(offered) || 1];
  if (allTaken === 0) return target;

  // The difference of the two shares, times both totals: whole numbers, so that ties are exact.
  const excess = (role: string): number => count(taken, role) * allOffered - count(offered, role) * allTaken;
  const most = Math.max(...roles.map(excess));
  const tied = roles.filter((role) => excess(role) === most);
  return tied.includes(target) ? target : (tied[0] ?? target);
}

/** A genome that is aimed at a role is taken to have played it so often already. */
const TRUSTED_RUNS = 2;

/** The chance that a genome mostly plays a role, from its runs that did and its `misses`. Until it misses, there is no doubt. */
export function playsItsRole({ samples, misses }: { samples: number; misses: number }): number {
  const hits = samples + TRUSTED_RUNS;
  return misses > 0 ? normalBelow((hits - misses) / Math.sqrt(hits + misses)) : 1;
}
