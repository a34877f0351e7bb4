/** Finds a page of events that match, by reading the ledger from a place in either direction. */
import type { Api } from "../../client/api.ts";
import { EventsAnswer, type LedgerEvent } from "../../protocol/events.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Overview } from "../../protocol/live.ts";
import { type Spec, SpecAnswer } from "../../protocol/spec.ts";
import { inWords } from "../parts/words.ts";
import { type Params, queryOf } from "../state/address.ts";
import { summaryOf } from "./summary.ts";

const PAGE = 30;
/** A search stops after this many requests, and says how far it came. */
const MOST_READS = 20;

export interface Search {
  kind?: string;
  text: string;
  /** At most one of these. With neither, it starts from the newest. */
  before?: number;
  after?: number;
}

export interface Line extends LedgerEvent {
  summary: string;
  /** That of its own epoch. */
  spec: Spec;
}

export interface Found {
  /** Newest first. */
  lines: Line[];
  /** The oldest and newest events that were read, unless the ledger has none beyond them. */
  oldest?: LedgerEvent;
  newest?: LedgerEvent;
  /** The time that the page covers. It begins where the last page ended, so that nothing falls between two. */
  span: [fromMs: number, untilMs: number];
  /** It gave up before it had a page. */
  isCutShort: boolean;
}

export async function searchLedger(
  api: Api,
  { terms, personas }: Overview,
  { kind, text, before, after }: Search,
  stop: AbortSignal,
): Promise<Found> {
  const isForward = after !== undefined;
  const size = text ? LIMITS.eventsPerPage : PAGE + 1;
  const specs = new Map([[terms.epoch, terms.spec]]);
  const specOf = async ({ data }: LedgerEvent): Promise<Spec> => {
    const epoch = typeof data.epoch === "number" ? data.epoch : terms.epoch;
    const spec = specs.get(epoch) ?? (await api.get(`/personas/spec?epoch=${epoch}`, SpecAnswer)).spec;
    specs.set(epoch, spec);
    return spec;
  };
  const names = new Map<unknown, string>();
  // A run's event has only its genome's hash. A search also knows the bots that have since lost their cells.
  const promotions = text
    ? (await api.get(`/personas/events?kind=promotion&last=${LIMITS.eventsPerPage}`, EventsAnswer)).events
    : [];
  for (const { genome_hash, name } of [...promotions.map(({ data }) => data), ...personas.elites]) {
    const known = names.get(genome_hash)?.split(", ") ?? [];
    names.set(genome_hash, [...new Set([...known, name])].join(", "));
  }

  const lines: Line[] = [];
  let first: LedgerEvent | undefined;
  let last: LedgerEvent | undefined;
  let hasEnded = false;
  for (let reads = 0; reads < MOST_READS && lines.length < PAGE && !hasEnded && !stop.aborted; reads++) {
    const range: Params = isForward
      ? { after: last?.seq ?? after, limit: size }
      : { before: last?.seq ?? before, last: size };
    const { events } = await api.get(`/personas/events${queryOf({ kind, ...range })}`, EventsAnswer);
    hasEnded = events.length === 0;
    for (const event of isForward ? events : events.toReversed()) {
      if (lines.length === PAGE) break;
      const spec = await specOf(event);
      const line = { ...event, spec, summary: summaryOf(spec, event, names.get(event.data.genome_hash)) };
      if (matches(line, text)) lines.push(line);
      [first, last] = [first ?? event, event];
    }
  }
  const start = before ?? after;
  const near = start === undefined ? undefined : first;
  const far = hasEnded || last?.seq === (isForward ? 0 : 1) ? undefined : last;
  const startMs =
    start && (await api.get(`/personas/events?after=${start - 1}&limit=1`, EventsAnswer)).events[0]?.ts;
  const found = { lines: isForward ? lines.reverse() : lines, isCutShort: !!far && lines.length < PAGE };
  return isForward
    ? { ...found, oldest: near, newest: far, span: [startMs ?? 0, far?.ts ?? Infinity] }
    : { ...found, oldest: far, newest: near, span: [far?.ts ?? 0, startMs ?? Infinity] };
}

export function matches(line: Pick<Line, "kind" | "actor" | "summary" | "data">, text: string): boolean {
  const words = [
    line.kind,
    inWords(line.kind),
    line.actor,
    line.summary,
    line.data.genome_hash,
    line.data.job_id,
  ].join(" ");
  return words.toLowerCase().includes(text.trim().toLowerCase());
}
