import type { ComponentChildren, JSX } from "preact";
import { learnerCommand } from "../../model/command-line.ts";
import { counted, durationText, listed, MOST_NAMED } from "../../model/wording.ts";
import { answer } from "../../protocol/fields.ts";
import { KEPT_DAYS, type QuestionSummary } from "../../protocol/questions.ts";
import { Ask } from "../parts/ask.tsx";
import { Command, commandWord } from "../parts/command.tsx";
import { moment, NONE, whole } from "../parts/format.ts";
import { Card, Facts } from "../parts/layout.tsx";
import { archiveName } from "../state/address.ts";
import { api } from "../state/session.ts";

/** A stored key goes by its name, which is usually its holder's. */
export function askerOf({ created_by }: QuestionSummary): string {
  return created_by.replace(/^key:\w+:/, "");
}

export function askedText(question: QuestionSummary): string {
  const { note, builds, created_ms } = question;
  const played = builds.length > 0 && `${builds.length > 1 ? "Builds" : "Build"} ${listed(builds)}`;
  return [note, played, `Asked by ${askerOf(question)}`, moment(created_ms)].filter(Boolean).join(" · ");
}

/** A question's progress, and what holds it up. It is nothing once the question has ended. */
export function Running(props: {
  question: QuestionSummary;
  title: string;
  children?: ComponentChildren;
}): JSX.Element | null {
  const { id, kind, builds, runs, progress } = props.question;
  if (!progress) return null;
  const { attended, share, left_ms, learners } = progress;
  const workers = [...new Set(learners.map(({ worker }) => worker))];
  const unplayed = attended
    ? [...new Set(builds)].filter((wanted) => !learners.some(({ build }) => build === wanted))
    : [];
  const isMoving = attended && unplayed.length === 0;
  const cancel = async (): Promise<string> => {
    await api().delete(`/personas/questions/${id}`, answer({}));
    return `Cancelled question ${id}.`;
  };
  return (
    <Card
      class="running"
      title={props.title}
      about={askedText(props.question)}
      actions={[
        props.children,
        <Ask
          key="cancel"
          label="Cancel"
          name={`Cancel question ${id}`}
          title={`Cancel question ${id} of ${archiveName.value}?`}
          submit="End it"
          isGrave
          action={cancel}
        >
          <p>Its runs stop, and it gets no report. It cannot be resumed.</p>
        </Ask>,
      ]}
    >
      <progress aria-label="Progress" value={share} />
      <Facts
        facts={[
          ["Runs so far", whole(runs)],
          ["Time left", isMoving && left_ms !== null ? `at most ${durationText(left_ms)}` : NONE],
          ["At work", counted(workers.length, "learner"), listed(workers, MOST_NAMED)],
        ]}
      />
      {!attended && (
        <>
          <p class="banner">
            The command that asked it is away, so no more runs are handed out. After {KEPT_DAYS} days of that
            it is cancelled. This resumes it:
          </p>
          <Command name={kind} flags={{ resume: id }} />
        </>
      )}
      {unplayed.map((build) => [
        <p key={build} class="banner">
          No learner has build {build}, so its runs wait. This starts one:
        </p>,
        <pre key="command">npx {learnerCommand(api(), commandWord(build, "YOUR_BUILD"))}</pre>,
      ])}
    </Card>
  );
}
