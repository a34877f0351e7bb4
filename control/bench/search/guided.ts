import { Api } from "../../client/api.ts";
import { ArchiveAnswer } from "../../protocol/archives.ts";
import { type Elite, Personas } from "../../protocol/personas.ts";
import { playJobs } from "../shared/play-jobs.ts";
import type { Search } from "./search.ts";
import type { Task } from "./task.ts";

/** As a fleet of this many workers would, it learns from no run until all of them have finished. */
const IN_FLIGHT = 32;

export interface GuidedSearch extends Search {
  api: Api;
  elites(): Promise<Elite[]>;
}

/** The guided planner, in a new archive of a real Worker. Every job counts against the budget, audits included. */
export async function guided(task: Task, url: string, key: string, name: string): Promise<GuidedSearch> {
  const api = new Api(url, key, name);
  await api.post("/archives", { name, spec: task.spec }, ArchiveAnswer);
  return {
    api,
    step: (budget) =>
      playJobs(api, "bench", Math.min(budget, IN_FLIGHT), (job) => task.play(job.genome, job.cell, job.seed)),
    elites: async () => (await api.get("/personas", Personas)).elites,
  };
}
