import type { JSX } from "preact";
import { MIN_IMPROVEMENT, MIN_SHADOW } from "../../model/judge/judge.ts";
import { type Judge, JudgeChangeAnswer } from "../../protocol/calibration.ts";
import { Button } from "../parts/form.tsx";
import { moment, NONE, percent, whole } from "../parts/format.ts";
import { Badge, Card, Facts } from "../parts/layout.tsx";
import { api } from "../state/session.ts";

/** The champion or the challenger. */
export function Reigning({ judge }: { judge: Judge }): JSX.Element {
  const { id, status, shadow_n, mean_improvement, drift_factor, samples, approved, awaits_approval } = judge;
  const isChallenger = status === "challenger";
  const approve = async (): Promise<string> => {
    const { promoted } = await api().post(`/personas/judges/${id}/approve`, {}, JudgeChangeAnswer);
    return promoted
      ? `Judge ${id} is the champion.`
      : `Judge ${id} is approved, and is crowned once it has earned that.`;
  };
  return (
    <Card
      title={`${isChallenger ? "Challenger" : "Champion"}: judge ${id}`}
      about={
        isChallenger
          ? "Scored on outcomes that it was not fitted on."
          : `It has been champion since ${moment(judge.crowned_ms ?? judge.created_ms)}.`
      }
      actions={
        isChallenger && (
          <>
            {awaits_approval && <Badge tone="warn">Awaits approval</Badge>}
            {approved ? (
              <Badge tone="good">Approved</Badge>
            ) : (
              <Button label="Approve" tone={awaits_approval ? "primary" : undefined} action={approve} />
            )}
          </>
        )
      }
    >
      <Facts
        facts={[
          ["Tested on", whole(shadow_n), isChallenger ? `outcomes; needs ${MIN_SHADOW}` : "outcomes"],
          [
            "Improvement",
            shadow_n > 0 ? percent(mean_improvement) : NONE,
            isChallenger ? `needs over ${percent(MIN_IMPROVEMENT)}` : "in squared error",
          ],
          [
            "Share of its step taken",
            percent(drift_factor),
            drift_factor < 1 ? "held back by the cap" : "within the cap",
          ],
          ["Fitted on", whole(samples), "outcomes"],
        ]}
      />
      {samples === 0 && <p class="muted">The first champion is all zeros: it likes every genome equally.</p>}
    </Card>
  );
}
