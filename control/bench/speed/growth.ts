import { ClaimAnswer } from "../../protocol/jobs.ts";
import { printTable } from "../shared/table.ts";
import { type Entrant, race, ratio, typical } from "./race.ts";
import { batchOf, fill, runMaker } from "./runs.ts";
import { type Server, serveOurs } from "./servers.ts";

/** Those that add the most samples come last, so that the small archive stays small for as long as it can. */
const REQUESTS: Record<string, (server: Server) => Entrant | Promise<Entrant>> = {
  "`GET /personas`": (server) => ({ send: () => server.send("/personas") }),
  async "the same, answered with 304"(server) {
    const { etag = "" } = await server.send("/personas");
    return { send: () => server.send("/personas", undefined, { "If-None-Match": etag }) };
  },
  "`GET /personas/workers`": (server) => ({ send: () => server.send("/personas/workers") }),
  "`GET /personas/events`": (server) => ({ send: () => server.send("/personas/events?after=5000") }),
  "a result"(server) {
    const nextRun = runMaker("single");
    return { send: () => server.send("/personas/result", nextRun()) };
  },
  "a claim of 20"(server) {
    const nextRun = runMaker("leased");
    return {
      send: () => server.send("/personas/jobs/claim", { worker: "device-0", count: 20 }),
      after({ body }) {
        const { jobs } = ClaimAnswer.parse(JSON.parse(body));
        return server.send("/personas/results", { results: jobs.map((job) => ({ ...nextRun(), ...job })) });
      },
    };
  },
  "a batch of 200"(server) {
    const nextRun = runMaker("batched");
    return { send: () => server.send("/personas/results", batchOf(nextRun)) };
  },
};

/** The same requests to a small archive and a large one, each filled through the API. */
export async function measureGrowth(fewest: number, most: number): Promise<void> {
  const [small, large] = [await serveOurs(), await serveOurs()];
  await Promise.all([fill(small, fewest), fill(large, most)]);
  const rows = [];
  for (const [name, entrantFor] of Object.entries(REQUESTS)) {
    const turns = await race({ small: await entrantFor(small), large: await entrantFor(large) });
    const both = (figure: "rowsRead" | "medianMs", digits: number): string =>
      [turns("small"), turns("large")].map((own) => typical(figure, own).toFixed(digits)).join(" to ");
    rows.push([
      name,
      both("rowsRead", 0),
      both("medianMs", 1),
      ratio("medianMs", turns("large"), turns("small")),
    ]);
  }
  const sizes = `from ${fewest.toLocaleString("en")} to ${most.toLocaleString("en")} samples`;
  printTable([sizes, "rows read", "median (ms)", "ratio of latency"], rows);
  await Promise.all([small.stop(), large.stop()]);
}
