import * as z from "zod";
import { answer } from "./fields.ts";
import { Personas } from "./personas.ts";
import { SpecAnswer } from "./spec.ts";

export const LIVE_PATH = "/live";

export const TicketAnswer = answer({
  ticket: z.string().describe(`Opens the WebSocket at ${LIVE_PATH}?ticket=… once, within ten seconds`),
});

export const Overview = answer({
  seq: z.int().describe("The ledger's last event"),
  judges_seq: z.int().describe("The last event that changed a judge"),
  terms: SpecAnswer,
  personas: Personas,
  forerunners: z
    .array(z.object({ cell: z.string(), genome_hash: z.string(), epoch: z.int(), name: z.string() }))
    .describe("Each cell's latest elite of an earlier epoch, with its hash as a seed of this one"),
}).meta({ id: "Overview" });
export type Overview = z.infer<typeof Overview>;

/** What the WebSocket sends, besides PONG. */
export type Push =
  | { type: "overview"; overview: Overview }
  /** The lists of archives, snapshots, replays, experiments or exclusions have changed. */
  | { type: "lists" };

/** Answered without waking the feed. */
export const PING = "ping";
export const PONG = "pong";
/** Makes the feed look at the archive, in case it missed a change. */
export const CHECK = "check";
