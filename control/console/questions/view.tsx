import "../report/report.css";
import type { JSX } from "preact";
import { reportLink } from "../../model/command-line.ts";
import { counted, listed, MOST_NAMED } from "../../model/wording.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Overview } from "../../protocol/live.ts";
import { QuestionAnswer, type QuestionSummary, QuestionsAnswer } from "../../protocol/questions.ts";
import { Command } from "../parts/command.tsx";
import { Button } from "../parts/form.tsx";
import { moment } from "../parts/format.ts";
import { Awaited, Badge, Card, Heading, useFirst } from "../parts/layout.tsx";
import { TableCard } from "../parts/table.tsx";
import { questionTitle } from "../parts/words.ts";
import { SheetPage } from "../report/sheet-page.tsx";
import { linkTo, param, queryOf } from "../state/address.ts";
import { notify } from "../state/notices.tsx";
import { usePolled, useSlowed } from "../state/reading.ts";
import { api } from "../state/session.ts";
import { Moves } from "./moves.tsx";
import { askedText, askerOf, Running } from "./running.tsx";

const PROGRESS_MS = 2000;
/** Learning moves the ledger all the time, so the list follows it only this often. */
const LIST_MS = 5000;
const FIRST_SHOWN = 8;

export function View({ overview }: { overview: Overview }): JSX.Element {
  const id = param("id");
  return id ? <One id={Number(id)} /> : <All seq={overview.seq} />;
}

function All({ seq }: { seq: number }): JSX.Element {
  const before = param("before");
  const reading = usePolled(
    `/personas/questions${queryOf({ before })}`,
    QuestionsAnswer,
    ({ questions }) => questions.some(({ progress }) => progress),
    PROGRESS_MS,
    useSlowed(seq, LIST_MS),
  );
  const all = reading.value?.questions ?? [];
  const [ended, showAll] = useFirst(
    all.filter(({ progress }) => !progress),
    FIRST_SHOWN,
    "questions",
  );
  const step = (label: string, before?: number): JSX.Element => (
    <a class="button" href={linkTo("reports", { before })}>
      {label}
    </a>
  );
  return (
    <>
      <Heading
        title="Reports"
        about="The questions that were asked of the bots, and their answers."
        actions={[
          before && step("Latest"),
          all.length === LIMITS.questionsPerPage && step("Older", all.at(-1)?.id),
        ]}
      />
      <Awaited reading={reading}>
        {() => all.length === 0 && (before ? <p>There are no older questions.</p> : <FirstQuestion />)}
      </Awaited>
      {all.map((question) => (
        <Running key={question.id} question={question} title={questionTitle(question)}>
          <a class="button" href={linkTo("reports", { id: question.id })}>
            Follow
          </a>
        </Running>
      ))}
      {ended.length > 0 && (
        <TableCard
          title="Answers"
          rows={ended}
          keyOf={({ id }) => id}
          columns={[
            ["Question", (row) => <a href={linkTo("reports", { id: row.id })}>{questionTitle(row)}</a>],
            ["Answer", answerOf, "long"],
            [
              "Builds",
              ({ builds, change }) =>
                (change ? [change.before, change.after] : builds).join(" → ") || "local",
              "name",
            ],
            ["Asked", ({ created_ms }) => moment(created_ms)],
            ["By", askerOf, "name"],
          ]}
        >
          {showAll}
        </TableCard>
      )}
      <Moves questions={all} />
    </>
  );
}

function answerOf({ note, status, headline, excluded }: QuestionSummary): JSX.Element {
  return (
    <>
      {note && <b class="fact">{note}</b>}
      {status === "cancelled" ? <Badge>cancelled</Badge> : headline}{" "}
      {excluded.length > 0 && <Badge tone="warn">rests on an excluded worker</Badge>}
    </>
  );
}

function FirstQuestion(): JSX.Element {
  return (
    <Card title="No reports yet" about="Ask the fleet what a patch did, and the answer is kept here.">
      <Command name="balance" flags={{ fleet: true, "before-build": "OLD", "after-build": "NEW" }} />
      <p>
        To keep the report of a question that you play on your own machine, add <code>--save</code> to its
        command.
      </p>
    </Card>
  );
}

function One({ id }: { id: number }): JSX.Element {
  const reading = usePolled(
    `/personas/questions/${id}`,
    QuestionAnswer,
    ({ question }) => !!question.progress,
    PROGRESS_MS,
  );
  const copy = <Button label="Copy link" rule={{ access: "read" }} action={() => copyLink(id)} />;
  return (
    <Awaited reading={reading}>
      {({ question }) => {
        const { sheet, note, excluded, status, runs, ended_ms } = question;
        if (!sheet)
          return (
            <>
              <Heading title={questionTitle(question)} actions={copy} />
              <Running question={question} title="Its report will appear here" />
              {status === "cancelled" && (
                <Card title="Cancelled" about={askedText(question)}>
                  <p>
                    It ended at {moment(ended_ms)}, after {counted(runs, "run")}, and has no report.
                  </p>
                </Card>
              )}
            </>
          );
        const facts = [
          ...sheet.facts,
          askedText({ ...question, note: sheet.facts.includes(note ?? "") ? null : note }),
        ];
        return (
          <SheetPage sheet={{ ...sheet, facts }} actions={copy}>
            {excluded.length > 0 && (
              <p class="banner">
                This report rests on runs of {listed(excluded, MOST_NAMED)}, which{" "}
                {excluded.length > 1 ? "are" : "is"} excluded now. Ask the question again to leave those runs
                out.
              </p>
            )}
          </SheetPage>
        );
      }}
    </Awaited>
  );
}

/** A page that is served over plain HTTP has no clipboard, so there the link is shown. */
async function copyLink(id: number): Promise<string | undefined> {
  const link = reportLink(api().url, api().archive, id);
  try {
    await navigator.clipboard.writeText(link);
    return "Copied the link. It holds no key, so its reader signs in with their own.";
  } catch {
    notify(`Copy this link: ${link}`, { stays: true });
  }
}
