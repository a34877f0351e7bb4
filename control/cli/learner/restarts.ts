import type { Api } from "../../client/api.ts";
import { messageOf } from "../../protocol/errors.ts";
import { answer } from "../../protocol/fields.ts";

/** Has the archive remember whether its game must be restarted for each run. Learning goes on if that fails. */
export async function tellOfRestarts(
  api: Api,
  restart: boolean,
  notice: (text: string) => void,
): Promise<void> {
  const rule = restart
    ? `Every learner and question of ${api.archive} now restarts the game for each run, until a learner is given --no-restart.`
    : `Learners and questions of ${api.archive} no longer restart the game for each run.`;
  await api.post("/personas/restart", { restart }, answer({})).then(
    () => notice(rule),
    (error) => notice(`warning: The archive was not told whether to restart the game. ${messageOf(error)}`),
  );
}
