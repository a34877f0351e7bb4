import type { Api } from "../../client/api.ts";
import { type Elite, Personas } from "../../protocol/personas.ts";
import { playJobs } from "../shared/play-jobs.ts";
import type { Game } from "./games.ts";

const CLAIM = 20;

/** Plays all of a game's runs in an archive that has its spec, and gives the elites. */
export async function learnGame(api: Api, game: Game): Promise<Elite[]> {
  for (let left = game.runs; left > 0; )
    left -= await playJobs(api, "learner", Math.min(CLAIM, left), game.play);
  return (await api.get("/personas", Personas)).elites;
}
