import { join } from "node:path";
import type { Command } from "commander";
import { Api } from "../../client/api.ts";
import { isPortTaken, USUAL_PORT } from "../system/address.ts";
import { holdDataDir, note, ownKey, USUAL_DATA_DIR } from "../system/data-dir.ts";
import { wholeNumber } from "../terminal/flags.ts";
import { type LocalWorker, serveWorker } from "./local-worker.ts";

export interface ServingFlags {
  data: string;
  port?: number;
  host?: string;
  /** Without it, the folder's own key is used. */
  key?: string;
}

export function withServingFlags(command: Command): Command {
  return command
    .option("--port <port>", `0 takes any (default: ${USUAL_PORT}, or a free one)`, wholeNumber(0, 65535))
    .option("--data <dir>", "folder for the database and the key", USUAL_DATA_DIR);
}

export type Served = Awaited<ReturnType<typeof serveFolder>>;

/** Serves a Worker from a data folder, until this process ends. */
export async function serveFolder({ data, port, host, key: given }: ServingFlags) {
  await holdDataDir(data);
  const key = given?.trim() || (await ownKey(data));
  const serve = (on: number): Promise<LocalWorker> =>
    serveWorker({ key, dataDir: data, host, port: on, crons: true });
  const worker = await serve(port ?? USUAL_PORT).catch(async (cause) => {
    if (!(await isPortTaken(port ?? USUAL_PORT, host))) throw cause;
    if (port === undefined) return serve(0);
    throw new Error(`Port ${port} is in use. Give another --port.`, { cause });
  });
  await note(data, "url", worker.url);
  const keyFile = given?.trim() ? undefined : join(data, "key");
  const keyPlace = keyFile ? `its key in ${keyFile}` : "the key that you gave";
  const greeting = `Persona Control is at ${worker.url}, with its data in ${data} and ${keyPlace}.`;
  return {
    worker,
    api: new Api(worker.url, key),
    keyFile,
    /** Where it is, and where its data and key are. */
    greeting,
    /** Opens the console. It holds the folder's own key after a `#`, which a browser sends to no server. */
    signedInLink: `${worker.url}/${keyFile ? `#${new URLSearchParams({ key })}` : ""}`,
  };
}
