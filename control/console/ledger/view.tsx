import type { JSX } from "preact";
import { counted } from "../../model/wording.ts";
import { EVENT_KINDS, EventsAnswer, type LedgerEvent } from "../../protocol/events.ts";
import type { Overview } from "../../protocol/live.ts";
import { Sample } from "../../protocol/personas.ts";
import { Awaited } from "../parts/awaited.tsx";
import { Field } from "../parts/form.tsx";
import { moment } from "../parts/format.ts";
import { Badge, Card, Heading } from "../parts/layout.tsx";
import { Table } from "../parts/table.tsx";
import { Unfolding } from "../parts/unfolding.tsx";
import { WatchLink } from "../parts/watch-link.tsx";
import { adjust, linkWith, param, queryOf } from "../state/address.ts";
import { useReading } from "../state/reading.ts";
import { summaryOf } from "./summary.ts";

const PAGE = 30;
const ROUTINE = ["result", "claim", "heartbeat", "release", "wake"];
const Recorded = Sample.pick({ genome_hash: true, cell: true, seed: true, survival_s: true, capped: true });

export function LedgerView({ overview: { seq, terms } }: { overview: Overview }): JSX.Element {
  const [kind, before, text] = [param("kind"), param("before"), param("text") ?? ""];
  const page = useReading(
    `/personas/events${queryOf({ last: PAGE, kind, before })}`,
    EventsAnswer,
    before ?? seq,
  );
  const events = page.value?.events ?? [];
  const matches = (event: LedgerEvent): boolean =>
    !text || `${event.actor} ${summaryOf(terms.spec, event)}`.toLowerCase().includes(text.toLowerCase());
  const watchLink = ({ kind, data }: LedgerEvent): JSX.Element | undefined => {
    const run = kind === "result" ? Recorded.safeParse(data).data : undefined;
    return run && <WatchLink run={run} />;
  };
  const oldest = events[0]?.seq ?? 1;
  return (
    <>
      <Heading
        title="Ledger"
        about={`Every change, in order, and never edited. It holds ${counted(seq, "event")}.`}
      />
      <Card
        title={before ? `Before event ${before}` : "Latest events"}
        actions={
          <>
            <a
              class="button"
              href={linkWith({ before: before ? undefined : (events.at(-1)?.seq ?? seq) + 1 })}
            >
              {before ? "Follow" : "Pause"}
            </a>
            {oldest > 1 && (
              <a class="button" href={linkWith({ before: oldest })}>
                Older
              </a>
            )}
          </>
        }
      >
        <div class="fields">
          <Field label="Kind">
            <select
              value={kind ?? ""}
              onChange={({ currentTarget }) => adjust({ kind: currentTarget.value })}
            >
              <option value="">All</option>
              {EVENT_KINDS.toSorted().map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </Field>
          <Field label="Text" hint="on this page">
            <input
              type="search"
              value={text}
              placeholder="worker, cell, actor…"
              onInput={({ currentTarget }) => adjust({ text: currentTarget.value })}
            />
          </Field>
        </div>
        <Awaited reading={page}>
          {() => (
            <Table
              label="Events"
              rows={events.filter(matches).reverse()}
              keyOf={(event) => event.seq}
              empty="No event here matches."
              columns={[
                ["Seq", (event) => event.seq, "number"],
                ["Time", ({ ts }) => moment(ts)],
                [
                  "Kind",
                  (event) => (
                    <Badge tone={ROUTINE.includes(event.kind) ? "plain" : "good"}>{event.kind}</Badge>
                  ),
                ],
                ["Actor", ({ actor }) => actor],
                [
                  "What",
                  (event) => (
                    <Unfolding value={event.data}>{summaryOf(terms.spec, event) || event.kind}</Unfolding>
                  ),
                  "long",
                ],
                ["Watch", watchLink, "actions"],
              ]}
            />
          )}
        </Awaited>
      </Card>
    </>
  );
}
