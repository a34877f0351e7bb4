import type { JSX } from "preact";
import { gainRange, gainSize } from "../../model/wording.ts";
import type { BuildChange, QuestionSummary } from "../../protocol/questions.ts";
import { ChangeBar, reachOf, VerdictBadge } from "../parts/change.tsx";
import { NONE } from "../parts/format.ts";
import { Badge } from "../parts/layout.tsx";
import { type Column, TableCard } from "../parts/table.tsx";
import { linkTo } from "../state/address.ts";

type Step = QuestionSummary & BuildChange;

const unitOf = ({ scale }: Step): string => `${scale.kind} ${scale.unit}`;

/** One row for each patch report. They may have played different bots, so no figure is carried from one row to the next. */
export function Moves({ questions }: { questions: QuestionSummary[] }): JSX.Element | null {
  const steps = questions.flatMap((question): Step[] =>
    question.change ? [{ ...question, ...question.change }] : [],
  );
  if (steps.length === 0) return null;
  const roles = new Set(steps.flatMap(({ by_style }) => by_style.map(({ role }) => role)));
  const reachIn = (unit: string): number =>
    reachOf(steps.flatMap((step) => (unitOf(step) === unit ? [step.overall, ...step.by_style] : [])));
  const reaches = new Map([...new Set(steps.map(unitOf))].map((unit) => [unit, reachIn(unit)]));
  const column = (head: string, movedIn: (step: Step) => Step["overall"] | undefined): Column<Step> => [
    head,
    (step) => {
      const moved = movedIn(step);
      if (!moved || moved.before === null || moved.after === null) return NONE;
      return (
        <div class="move">
          <VerdictBadge {...moved} /> {gainSize(step.scale, moved.diff)}
          <small class="fact">{gainRange(step.scale, moved)}</small>
          <ChangeBar {...moved} reach={reaches.get(unitOf(step)) ?? 1} />
        </div>
      );
    },
    "wide",
  ];
  const patchOf = ({ id, before, after, excluded }: Step): JSX.Element => (
    <>
      <a href={linkTo("reports", { id })}>
        {before} → {after}
      </a>{" "}
      <small>report {id}</small> {excluded.length > 0 && <Badge tone="warn">excluded worker</Badge>}
    </>
  );
  return (
    <TableCard
      title="From build to build"
      about="Each row is the change that one patch report measured, with its 95% interval, and the newest is first. Reports may have played different bots, so the rows do not add up."
      rows={steps}
      keyOf={({ id }) => id}
      columns={[
        ["Patch", patchOf, "name"],
        column("All elites", ({ overall }) => overall),
        ...[...roles].map((name) =>
          column(name, ({ by_style }) => by_style.find(({ role }) => role === name)),
        ),
      ]}
    />
  );
}
