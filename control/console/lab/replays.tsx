import type { JSX } from "preact";
import { differences, differenceText } from "../../model/differences.ts";
import {
  type Replay,
  ReplayAnswer,
  ReplaysAnswer,
  type Step,
  StepsAnswer,
  StepVerdict,
} from "../../protocol/studies.ts";
import { Ask } from "../parts/ask.tsx";
import { Field, Select } from "../parts/fields.tsx";
import type { Values } from "../parts/form.tsx";
import { whole } from "../parts/format.ts";
import { Awaited, Badge, Card, Facts, Heading, Problem, type Tone } from "../parts/layout.tsx";
import { Table } from "../parts/table.tsx";
import { Unfolding } from "../parts/unfolding.tsx";
import { inWords, valueInWords } from "../parts/words.ts";
import { adjust, go, linkTo, linkWith, param, queryOf } from "../state/address.ts";
import { useReading } from "../state/reading.ts";
import { api } from "../state/session.ts";
import { numberIn, SnapshotField, Studies, useSnapshots, useStudies } from "./stored.tsx";

const PAGE = 50;
const TONES: Record<StepVerdict, Tone> = { exact: "good", approximate: "warn", diverged: "bad" };

async function start({ snapshot_id, from_seq, to_seq }: Values): Promise<undefined> {
  const request = { snapshot_id, from_seq: numberIn(from_seq), to_seq: numberIn(to_seq) };
  go(linkTo("replays", { id: (await api().post("/replays", request, ReplayAnswer)).replay.id }));
}

export function View(): JSX.Element {
  const reading = useStudies("/replays?archive=", ReplaysAnswer, ({ replays }) => replays);
  const snapshots = useSnapshots().value?.snapshots;
  const chosen = reading.value?.replays.find(({ id }) => String(id) === param("id"));
  return (
    <>
      <Heading
        title="Replays"
        about="Does every action since a snapshot again, in a sandbox, and checks that the same was decided."
        actions={
          snapshots && (
            <Ask label="New replay" tone="primary" title="Replay the ledger" submit="Start" action={start}>
              <SnapshotField snapshots={snapshots} />
              <div class="fields">
                <Field label="Report from event" hint="optional" name="from_seq" type="number" min="0" />
                <Field label="Stop after event" hint="optional" name="to_seq" type="number" min="0" />
              </div>
            </Ask>
          )
        }
      />
      <Studies
        kind="replay"
        rows={reading.value?.replays}
        error={reading.error}
        titleOf={({ id }) => `Replay ${id}`}
        columns={[
          ["Steps", ({ summary }) => whole(summary.steps), "number"],
          ["Diverged", ({ summary }) => whole(summary.diverged), "number"],
        ]}
      />
      {chosen && <Steps {...chosen} />}
    </>
  );
}

function Steps({ id, summary, error, from_seq, to_seq, first_diverged_seq }: Replay): JSX.Element {
  const firstDiverged = first_diverged_seq !== null && `first at event ${first_diverged_seq}`;
  const [verdict, after] = [param("verdict"), param("after")];
  const page = useReading(
    `/replays/${id}/steps${queryOf({ verdict, after, limit: PAGE })}`,
    StepsAnswer,
    summary.steps,
  );
  return (
    <Card
      title={`Replay ${id}`}
      about={`Events ${from_seq} to ${to_seq}.`}
      actions={
        <>
          <Select
            aria-label="Verdict"
            options={[["", "All verdicts"], ...StepVerdict.options]}
            value={verdict}
            onChoose={(chosen) => adjust({ verdict: chosen, after: undefined })}
          />
          {after && (
            <a class="button" href={linkWith({ after: undefined })}>
              First
            </a>
          )}
          {page.value?.steps.length === PAGE && (
            <a class="button" href={linkWith({ after: page.value.next })}>
              Next
            </a>
          )}
        </>
      }
    >
      <Problem text={error} />
      <Facts
        facts={[
          ["Exact", whole(summary.exact)],
          ["Approximate", whole(summary.approximate)],
          ["Diverged", whole(summary.diverged), firstDiverged],
        ]}
      />
      <Awaited reading={page}>
        {({ steps }) => (
          <Table
            label="Steps"
            rows={steps}
            keyOf={({ seq }) => seq}
            empty="No steps."
            columns={[
              ["Event", ({ seq }) => seq, "number"],
              ["Action", ({ kind }) => inWords(kind)],
              ["Verdict", (step) => <Badge tone={TONES[step.verdict]}>{step.verdict}</Badge>],
              ["Decided", digestsOf, "long"],
            ]}
          />
        )}
      </Awaited>
    </Card>
  );
}

const GIST_LENGTH = 105;

function digestsOf({ verdict, recorded, replayed }: Step): JSX.Element {
  const parts =
    verdict === "exact"
      ? Object.entries(recorded).map(([name, value]) => `${inWords(name)}: ${valueInWords(value)}`)
      : differences(recorded, replayed).map((each) => differenceText({ ...each, path: inWords(each.path) }));
  const gist = replayed ? parts.join(", ") : "It did not happen again.";
  return (
    <Unfolding value={{ recorded, replayed }}>
      <code>{gist.length > GIST_LENGTH ? `${gist.slice(0, GIST_LENGTH)}…` : gist}</code>
    </Unfolding>
  );
}
