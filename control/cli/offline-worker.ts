// Serves the local Worker of `offline` and `upload`, from when it is told how until its input ends.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { serveWorker } from "./server/local-worker.ts";

const input = createInterface({ input: process.stdin });
const closed = once(input, "close");
const [options] = await once(input, "line");
try {
  const worker = await serveWorker(JSON.parse(options));
  console.log(worker.url);
  await Promise.race([closed, worker.died]);
  await worker.stop();
} catch (error) {
  console.error(String(error));
  process.exit(1);
}
