/** One Durable Object for each study. Its alarm outlives a restart, and no two steps of a study overlap. */
import { DurableObject } from "cloudflare:workers";
import { newAct } from "../../act.ts";
import { Database } from "../../db/database.ts";
import type { Env } from "../../env.ts";
import { sweep } from "../sweep.ts";
import { advanceStudy } from "./advance.ts";

export class StudyRunner extends DurableObject<Env> {
  async wake(id: number): Promise<void> {
    const { storage } = this.ctx;
    await storage.put("id", id);
    // A step that is waiting to be tried again keeps its time.
    if (((await storage.getAlarm()) ?? 0) <= Date.now()) await storage.setAlarm(Date.now());
  }

  override async alarm(): Promise<void> {
    const { storage } = this.ctx;
    const db = new Database(this.env.DB);
    const waitMs = await advanceStudy(db, (await storage.get<number>("id")) ?? 0);
    if (waitMs === undefined) await sweep(newAct(db, "system", this.ctx));
    else await storage.setAlarm(Date.now() + waitMs);
  }
}
