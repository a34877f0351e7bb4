/** A change with its interval, drawn against zero, for tables of what a patch or an epoch did. */

import type { JSX } from "preact";
import type { Verdict } from "../../protocol/sheet.ts";
import type { Change } from "../../questions/statistics/effect.ts";
import { Badge, type Tone } from "./layout.tsx";

const TONES: Record<Verdict, Tone> = { better: "good", worse: "bad", same: "plain", unsure: "warn" };

export function VerdictBadge({ verdict }: { verdict: Verdict }): JSX.Element {
  return <Badge tone={TONES[verdict]}>{verdict}</Badge>;
}

/** How far from zero a table's bars must reach. */
export function reachOf(changes: Change[]): number {
  return (
    changes.reduce((most, { low, high }) => Math.max(most, Math.abs(low ?? 0), Math.abs(high ?? 0)), 0) || 1
  );
}

export function ChangeBar(props: Change & { verdict: Verdict; reach: number }): JSX.Element | null {
  const { diff, low, high, verdict, reach } = props;
  if (low === null || high === null) return null;
  const at = (value: number): number => 0.5 + Math.max(-1, Math.min(1, value / reach)) / 2;
  return <Interval kind={`change ${verdict}`} low={at(low)} value={at(diff)} high={at(high)} />;
}

/** A dot on a bar. Each figure is a place along the track, from 0 to 1. */
export function Interval(props: { kind: string; low: number; value: number; high: number }): JSX.Element {
  const { kind, low, value, high } = props;
  return (
    <span class={`interval ${kind}`} aria-hidden="true">
      <i style={{ left: `${100 * low}%`, width: `${100 * (high - low)}%` }} />
      <b style={{ left: `${100 * value}%` }} />
    </span>
  );
}
