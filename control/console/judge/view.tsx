import "./judge.css";
import type { JSX } from "preact";
import { counted } from "../../model/wording.ts";
import { CalibrateAnswer, type Judge, JudgeChangeAnswer, JudgesAnswer } from "../../protocol/calibration.ts";
import type { Overview } from "../../protocol/live.ts";
import { Ask } from "../parts/ask.tsx";
import { Button } from "../parts/form.tsx";
import { moment, NONE, percent, whole } from "../parts/format.ts";
import { Badge, Card, Heading } from "../parts/layout.tsx";
import { TableCard } from "../parts/table.tsx";
import { archiveName } from "../state/address.ts";
import { useReading } from "../state/reading.ts";
import { api } from "../state/session.ts";
import { Effects } from "./effects.tsx";
import { Reigning } from "./reigning.tsx";

async function calibrate(): Promise<string> {
  const { consumed, promoted } = await api().post("/personas/calibrate", {}, CalibrateAnswer);
  return `Learned from ${counted(consumed, "outcome")}. ${promoted ? "A new champion is crowned." : "The champion stays."}`;
}

export function View({ overview: { terms, judges_seq } }: { overview: Overview }): JSX.Element {
  const reading = useReading("/personas/judges", JudgesAnswer, judges_seq);
  const judges = reading.value?.judges;
  const [champion, challenger] = ["champion", "challenger"].map((status) =>
    judges?.find((judge) => judge.status === status),
  );
  const spread =
    reading.value && ` One run's spread is taken as ${percent(reading.value.n1_cv_prior)} of its mean.`;
  return (
    <>
      <Heading
        title="Judge"
        about={`A judge predicts a run's result from the genes.${spread ?? ""}`}
        actions={<Button label="Calibrate now" action={calibrate} />}
      />
      {champion && (
        <>
          <div class="pair">
            <Reigning judge={champion} />
            {challenger ? (
              <Reigning judge={challenger} />
            ) : (
              <Card
                title="No challenger"
                about="The next calibration that has outcomes to consume fits one."
              />
            )}
          </div>
          <Effects spec={terms.spec} champion={champion} />
        </>
      )}
      <History judges={judges} error={reading.error} />
    </>
  );
}

function History({ judges, error }: { judges?: Judge[]; error?: string }): JSX.Element {
  return (
    <TableCard
      class="short"
      title="All judges"
      about="Every champion, and the latest of the rest."
      rows={judges}
      error={error}
      keyOf={({ id }) => id}
      columns={[
        ["Judge", ({ id }) => id],
        ["Status", ({ status }) => <Badge tone={status === "champion" ? "good" : "plain"}>{status}</Badge>],
        ["Crowned", ({ crowned_ms }) => moment(crowned_ms)],
        ["Tested on", ({ shadow_n }) => whole(shadow_n), "number"],
        [
          "Improvement",
          ({ shadow_n, mean_improvement }) => (shadow_n > 0 ? percent(mean_improvement) : NONE),
          "number",
        ],
        [
          "Actions",
          ({ id, status, crowned_ms }) => status === "retired" && crowned_ms !== null && <RollBack id={id} />,
          "actions",
        ],
      ]}
    />
  );
}

function RollBack({ id }: { id: number }): JSX.Element {
  const action = async (): Promise<string> => {
    await api().post(`/personas/judges/${id}/rollback`, {}, JudgeChangeAnswer);
    return `Judge ${id} is the champion again.`;
  };
  return (
    <Ask
      label="Roll back"
      name={`Roll back to judge ${id}`}
      title={`Crown judge ${id} of ${archiveName.value} again?`}
      action={action}
    >
      <p>
        The challenger is retired, and the next one waits for your approval, so that the night does not undo
        this.
      </p>
    </Ask>
  );
}
