import { LIMITS } from "../../protocol/limits.ts";
import { printTable } from "../shared/table.ts";
import { type Entrant, race, ratio, typical } from "./race.ts";
import { batchOf, runMaker } from "./runs.ts";
import { type Server, serveOurs, serveYardsticks } from "./servers.ts";

/**
 * The rate of results, against the yardsticks. Every rule is the default, so ours also calibrates as it goes, and
 * finishes doing so before its turn ends.
 */
export async function measureWrites(clients: number): Promise<void> {
  const servers = await Promise.all([serveYardsticks(), serveOurs(), serveOurs(), serveOurs()]);
  const [yardsticks, single, keyed, batched] = servers;
  const { key } = JSON.parse((await keyed.send("/keys", { name: "fleet", scope: "learn" })).body);
  const posting = (server: Server, path: string, headers?: Record<string, string>): Entrant => {
    const nextRun = runMaker("writes");
    return {
      clients,
      send: () => server.send(path, server === batched ? batchOf(nextRun) : nextRun(), headers),
      catchUp: server === yardsticks ? undefined : () => server.send("/personas/calibrate", {}),
    };
  };
  const entrants = {
    "an empty Worker": posting(yardsticks, "/empty"),
    "one bare INSERT": posting(yardsticks, "/insert"),
    "the baseline": posting(yardsticks, "/personas/result"),
    "ours, single": posting(single, "/personas/result"),
    "ours, with a stored key": posting(keyed, "/personas/result", { Authorization: `Bearer ${key}` }),
    "ours, in batches": posting(batched, "/personas/results"),
  };
  const turns = await race(entrants);
  const names = Object.keys(entrants) as (keyof typeof entrants)[];
  printTable(
    [`${clients} at once`, "results a second", "to the bare INSERT", "to ours, single"],
    names.map((name) => {
      const results = name === "ours, in batches" ? LIMITS.batchResults : 1;
      return [
        name,
        Math.round(results * typical("perSecond", turns(name))),
        ratio("perSecond", turns(name), turns("one bare INSERT"), results),
        ratio("perSecond", turns(name), turns("ours, single"), results),
      ];
    }),
  );
  await Promise.all(servers.map((server) => server.stop()));
}
