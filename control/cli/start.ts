import { Presets, SingleBar } from "cli-progress";
import { InvalidArgumentError, program } from "commander";
import { Api } from "../client/api.ts";
import { cellsOf } from "../src/core/cell.ts";
import { Personas } from "../src/core/wire/personas.ts";
import { SpecAnswer } from "../src/core/wire/spec.ts";
import { learnArena } from "./arena-learner.ts";
import { openDataDir } from "./data-dir.ts";
import { renderGrid } from "./grid.ts";
import { type LocalWorker, serveWorker } from "./local-worker.ts";

const USUAL_PORT = 8787;

interface Options {
  runs: number;
  port?: number;
  data: string;
  exit?: boolean;
}

function wholeNumber(max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 0 to ${max}.`);
  };
}

async function serve(key: string, { port, data }: Options): Promise<LocalWorker> {
  try {
    return await serveWorker({ key, dataDir: data, port: port ?? USUAL_PORT });
  } catch (cause) {
    if (!/Address already in use/i.test(String(cause))) throw cause;
    if (port === undefined) return serveWorker({ key, dataDir: data });
    throw new Error(`Port ${port} is in use. Give another --port.`, { cause });
  }
}

async function start(options: Options): Promise<void> {
  const { key, keyFile } = await openDataDir(options.data);
  const worker = await serve(key, options);
  console.log(
    `Persona Control is at ${worker.url}, with its data in ${options.data} and its key in ${keyFile}.`,
  );

  const api = new Api(worker.url, key);
  const { spec } = await api.get("/personas/spec", SpecAnswer);
  const format = `{bar} {value}/{total} runs, {elites}/${cellsOf(spec).length} cells, {duration}s`;
  const bar = new SingleBar(
    { format, linewrap: true, noTTYOutput: true, notTTYSchedule: 5000 },
    Presets.shades_classic,
  );
  if (options.runs > 0) bar.start(options.runs, 0, { elites: 0 });
  await learnArena(api, options.runs, ({ runs, elites }) => bar.update(runs, { elites }))
    .finally(() => bar.stop())
    .catch((error: Error) => {
      // The archive is still worth serving.
      console.error(`The arena's bots stopped learning: ${error.message}`);
      process.exitCode = 1;
    });
  console.log(renderGrid(spec, await api.get("/personas", Personas)));

  if (options.exit) return worker.stop();
  console.log(
    `\nStill serving; Ctrl-C stops it. Try:\n  curl -H "Authorization: Bearer $(cat ${keyFile})" ${worker.url}/personas`,
  );
}

program
  .name("npm start --")
  .description("Serves the Worker on a local D1, lets arena bots learn against it, and prints the grid.")
  .option("--runs <n>", "runs to fly; 0 only serves", wholeNumber(1e9), 2000)
  .option("--port <port>", `port on 127.0.0.1 (default: ${USUAL_PORT}, or a free one)`, wholeNumber(65535))
  .option("--data <dir>", "folder for the database and the key", ".persona-control")
  .option("--exit", "stop after printing the grid")
  .action(start)
  .parseAsync()
  .catch((error: unknown) => program.error(`error: ${error instanceof Error ? error.message : error}`));
