import type { Command } from "commander";
import { counted } from "../../model/wording.ts";
import { CalibrateAnswer, type Judge, JudgeChangeAnswer, JudgesAnswer } from "../../protocol/calibration.ts";
import { action, connect } from "../terminal/command.ts";
import { anId } from "../terminal/flags.ts";
import { print, table } from "../terminal/output.ts";

export function addCalibration(program: Command): void {
  program
    .command("calibrate")
    .description("learn from every waiting outcome now")
    .action(
      action(async (flags) => {
        const api = connect(flags);
        const total = await api.post("/personas/calibrate", {}, CalibrateAnswer);
        // One request may not get through a large backlog.
        for (let last = total; last.remaining > 0 && last.consumed > 0; ) {
          last = await api.post("/personas/calibrate", {}, CalibrateAnswer);
          total.consumed += last.consumed;
          total.promoted ||= last.promoted;
          total.remaining = last.remaining;
        }
        const crowned = total.promoted ? "A new judge is champion." : "The champion stays.";
        print(
          flags,
          total,
          `Consumed ${counted(total.consumed, "outcome")}, and ${total.remaining} remain. ${crowned}`,
        );
      }),
    );

  const judges = program.command("judges").description("list the judges, approve one or roll back");
  judges
    .command("list", { isDefault: true })
    .description("list the judges, newest first")
    .action(
      action(async (flags) => {
        const answer = await connect(flags).get("/personas/judges", JudgesAnswer);
        const head = ["id", "status", "epoch", "fitted on", "shadow_n", "improvement"];
        const footer = `n1_cv_prior is ${answer.n1_cv_prior.toFixed(3)}. Unconsumed outcomes: ${answer.unconsumed}.`;
        print(flags, answer, `${table(head, answer.judges.map(rowOf))}\n${footer}`);
      }),
    );

  const CHANGES = { approve: "let the challenger be crowned", rollback: "crown an earlier champion again" };
  for (const [change, description] of Object.entries(CHANGES)) {
    judges
      .command(change)
      .description(description)
      .argument("<id>", "the judge", anId)
      .action(
        action(async (flags, id) => {
          const answer = await connect(flags).post(`/personas/judges/${id}/${change}`, {}, JudgeChangeAnswer);
          const waits =
            answer.champion_id === Number(id)
              ? ""
              : `Judge ${id} is approved, and is crowned once it has earned it. `;
          print(flags, answer, `${waits}Judge ${answer.champion_id} is champion.`);
        }),
      );
  }
}

function rowOf(judge: Judge): (string | number)[] {
  const { id, status, epoch, samples, shadow_n, mean_improvement } = judge;
  const wasChampion = status === "retired" && judge.crowned_ms !== null;
  const remark = judge.awaits_approval ? ", awaits approval" : wasChampion ? ", was champion" : "";
  return [id, status + remark, epoch, samples, shadow_n, `${(100 * mean_improvement).toFixed(1)}%`];
}
