import { expect, test } from "vitest";
import { GAMES } from "../../bench/goals/games.ts";
import { learnGame } from "../../bench/goals/learn-game.ts";
import { Api } from "../../client/api.ts";
import { examine } from "../../client/doctor.ts";
import { cellsOf } from "../../model/cell.ts";
import { seededRandom } from "../../model/math/random.ts";
import { KEY, useWorker } from "../served.ts";

const newArchive = useWorker();

test.for(Object.keys(GAMES))("the Worker finds the answer to %s", async (name) => {
  const game = GAMES[name](seededRandom("test"));
  const archive = await newArchive(game.spec);
  const api = new Api(archive.url, KEY, archive.name);
  const elites = await learnGame(api, game);
  expect(elites).toHaveLength(cellsOf((await archive.get("/personas/spec")).spec).length);
  expect(elites.filter((elite) => game.miss(elite) > 1)).toEqual([]);
  expect((await examine(api)).filter(({ status }) => status !== "ok")).toEqual([]);
});
