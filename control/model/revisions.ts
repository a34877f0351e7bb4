/**
 * When a rule is corrected, ledgers that were written before must still replay exactly. So an event that such a rule decided
 * records the `revision` of the rules, and a replay does it again under that one. An event without any is of revision 1.
 *
 * Only this file knows the numbers. A rule reads its own flag, in code or as a parameter of its SQL.
 */
import type { LedgerEvent } from "../protocol/events.ts";

function correctionsAt(revision: number) {
  return {
    revision,
    /** A judge's weights follow a change of its genes' ranges, and first results of zero do not move the floor of its log. */
    rescales_judge: revision >= 2,
    /** Learning an epoch again leaves a champion that a person chose in place. */
    keeps_chosen: revision >= 2,
    /** An excluded worker's errors do not count against a job. */
    ignores_excluded_errors: revision >= 2,
    /** Scores that are all tiny are not taken for equal. */
    scales_tiny: revision >= 3,
    /** A genome that fails often yields its cell to one that does not. */
    counts_failures: revision >= 4,
    /** A new epoch keeps the exclusions of workers and keys, and waits for one that is half applied. */
    carries_exclusions: revision >= 5,
    /** Accepting one more build leaves an epoch that accepts every build as it is. */
    keeps_lists_open: revision >= 5,
    /** No two bots of an epoch share a name. */
    unique_names: revision >= 5,
    /** A genome that mostly plays other cells yields its cell to one that does not. */
    counts_strays: revision >= 5,
  };
}

export type Corrections = ReturnType<typeof correctionsAt>;

export const ALL_CORRECTIONS = correctionsAt(5);

/** Of the events of one transaction. A result records its revision only where that could matter. */
export function correctionsOf(events: LedgerEvent[]): Corrections {
  return correctionsAt(Math.max(...events.map(({ data }) => Number(data.revision ?? 1))));
}
