import { type Api, isTransient } from "../../client/api.ts";
import { agreeOnLimit } from "../../client/tick-limit.ts";
import { JudgesAnswer } from "../../protocol/calibration.ts";
import { ApiError } from "../../protocol/errors.ts";
import { Personas } from "../../protocol/personas.ts";
import { SpecAnswer } from "../../protocol/spec.ts";
import { warn } from "../terminal/output.ts";

/** A reading of the live archive, of which a `learn` key may make every part. */
export interface Live {
  terms: SpecAnswer;
  personas: Personas;
  judges: JudgesAnswer;
}

export async function readLive(api: Api): Promise<Live> {
  const personas = await api.get("/personas", Personas);
  const judges = await api.get("/personas/judges", JudgesAnswer);
  const terms = await api.get("/personas/spec", SpecAnswer);
  if (terms.epoch === personas.epoch) return { terms, personas, judges };
  throw new ApiError("unavailable", `Archive ${api.archive} began a new epoch while it was read. Try again.`);
}

/** Tells the user of an outage, and `otherwise` what follows from it. */
export function readIfReachable(api: Api, otherwise: string): Promise<Live | undefined> {
  return readLive(api).catch((error: Error) => {
    if (!isTransient(error)) throw error;
    warn(`${error.message} ${otherwise}`);
    return undefined;
  });
}

/** Asks an archive, live or local, for a tick limit, and gives the one that it then has. */
export async function askForLimit(api: Api, limit?: number): Promise<number | undefined> {
  const { builds, patch_ids } = await api.get("/personas/spec", SpecAnswer);
  const origin = { worker: "offline", build: builds.find(Boolean), patch_id: patch_ids.find(Boolean) };
  // A night plays the jobs of a local Worker, which have their opponent and seat.
  return (await agreeOnLimit(api, origin, limit, true)).max_ticks;
}
