import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { isArenaSpec } from "../../arena/fit.ts";
import { counted } from "../../model/wording.ts";
import { EVENT_KINDS } from "../../protocol/events.ts";
import { KeysAnswer } from "../../protocol/keys.ts";
import type { Overview } from "../../protocol/live.ts";
import { Sample } from "../../protocol/personas.ts";
import { Choice, Field } from "../parts/fields.tsx";
import { moment, NONE } from "../parts/format.ts";
import { Awaited, Badge, Card, Heading } from "../parts/layout.tsx";
import { Table } from "../parts/table.tsx";
import { Unfolding } from "../parts/unfolding.tsx";
import { WatchLink } from "../parts/watch-link.tsx";
import { inWords } from "../parts/words.ts";
import { adjust, archiveName, linkTo, linkWith, param } from "../state/address.ts";
import { listsVersion } from "../state/live.ts";
import { useLoaded, useReading, useSlowed } from "../state/reading.ts";
import { api, whyNot } from "../state/session.ts";
import { KEY_KIND, type KeyLine, keyLines } from "./key-lines.ts";
import { type Found, type Line, matches, type Search, searchLedger } from "./search.ts";

const TYPING_MS = 400;
/** A search may read thousands of events, so it follows the archive only this often. */
const SEARCH_AGAIN_MS = 10_000;
const ROUTINE = ["result", "claim", "heartbeat", "release", "wake"];
const LATEST = { before: undefined, after: undefined };
const Recorded = Sample.pick({ genome_hash: true, cell: true, seed: true, survival_s: true, capped: true });

const seqIn = (name: string): number | undefined =>
  param(name) === undefined ? undefined : Number(param(name));

export function View({ overview }: { overview: Overview }): JSX.Element {
  const { seq } = overview;
  const typed = param("text") ?? "";
  const search: Search = {
    kind: param("kind"),
    text: useSlowed(typed, TYPING_MS),
    before: seqIn("before"),
    after: seqIn("after"),
  };
  const { kind, text, before, after } = search;
  const subject = `${archiveName.value} ${JSON.stringify(search)}`;
  const stop = useMemo(() => new AbortController(), [subject]);
  useEffect(() => () => stop.abort(), [stop]);
  const slowSeq = useSlowed(seq, SEARCH_AGAIN_MS);
  const page = useLoaded(
    subject,
    () => searchLedger(api(), overview, search, stop.signal),
    before ?? (text ? slowSeq : seq),
  );

  const maySeeKeys = !whyNot({ access: "admin" });
  const keys = useReading(maySeeKeys ? "/keys" : undefined, KeysAnswer, listsVersion.value).value?.keys ?? [];
  const withKeys = ({ lines, span: [fromMs, untilMs] }: Found): (Line | KeyLine)[] => {
    const among = keyLines((kind ?? KEY_KIND) === KEY_KIND ? keys : [], archiveName.value).filter(
      (line) => matches(line, text) && line.ts >= fromMs && line.ts <= untilMs,
    );
    return among.length > 0 ? [...lines, ...among].sort((a, b) => b.ts - a.ts) : lines;
  };

  const kinds = [...EVENT_KINDS, ...(maySeeKeys ? [KEY_KIND] : [])]
    .map((kind): [string, string] => [kind, inWords(kind)])
    .sort((a, b) => a[1].localeCompare(b[1]));
  const isFollowing = (before ?? after) === undefined;
  const { oldest, newest } = page.value ?? {};
  const step = (label: string, place: Pick<Search, "before" | "after">): JSX.Element => (
    <a key={label} class="button" href={linkWith({ ...LATEST, ...place })}>
      {label}
    </a>
  );
  return (
    <>
      <Heading
        title="Ledger"
        about={`Every change, in order, and never edited. It holds ${counted(seq, "event")}.`}
      />
      <Card
        title={isFollowing ? "Latest events" : before ? `Before event ${before}` : `After event ${after}`}
        actions={[
          isFollowing ? step("Pause", { before: seq + 1 }) : step("Follow", {}),
          newest && newest.seq < seq && step("Newer", { after: newest.seq }),
          oldest && step("Older", { before: oldest.seq }),
        ]}
      >
        <div class="fields">
          <Choice
            label="Kind"
            options={[["", "All"], ...kinds]}
            value={kind}
            onChoose={(kind) => adjust({ kind, ...LATEST })}
          />
          <Field
            label="Text"
            type="search"
            value={typed}
            placeholder="bot, kind, worker, cell, job…"
            onInput={({ currentTarget }) => adjust({ text: currentTarget.value, ...LATEST })}
          />
        </div>
        <Awaited reading={page}>
          {(found) => (
            <>
              <Lines lines={withKeys(found)} />
              {found.isCutShort && (
                <p class="muted">
                  The search has come as far as event {(after === undefined ? oldest : newest)?.seq}.{" "}
                  {after === undefined ? "Older" : "Newer"} goes on from there.
                </p>
              )}
            </>
          )}
        </Awaited>
      </Card>
    </>
  );
}

function Lines({ lines }: { lines: (Line | KeyLine)[] }): JSX.Element {
  const linkOf = (line: Line | KeyLine): JSX.Element | undefined => {
    if (line.kind.startsWith("question"))
      return <a href={linkTo("reports", { id: Number(line.data.id) })}>Report</a>;
    const run =
      line.seq && line.kind === "result" && isArenaSpec(line.spec)
        ? Recorded.safeParse(line.data).data
        : undefined;
    return run && <WatchLink run={run} event={line.seq} />;
  };
  return (
    <Table
      label="Events"
      rows={lines}
      keyOf={({ seq, ts, summary }) => seq ?? `${ts} ${summary}`}
      empty="No event here matches."
      columns={[
        ["Event", ({ seq }) => seq ?? NONE, "number"],
        ["Time", ({ ts }) => moment(ts)],
        [
          "Kind",
          ({ kind }) => <Badge tone={ROUTINE.includes(kind) ? "plain" : "good"}>{inWords(kind)}</Badge>,
        ],
        ["By", ({ actor }) => actor, "name"],
        ["What", ({ data, summary }) => <Unfolding value={data}>{summary}</Unfolding>, "long"],
        ["Open", linkOf, "actions"],
      ]}
    />
  );
}
