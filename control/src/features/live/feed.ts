/**
 * One Durable Object holds every page's WebSocket, and hibernates between changes. It reads a changed archive once,
 * however many pages watch it. announce.ts has the other half of the protocol.
 *
 * It asks the database whether a key stands before it opens a socket, and again before it sends anything. So a
 * revoked key hears nothing more, even if the announcement of its revoking is lost.
 */
import { DurableObject } from "cloudflare:workers";
import { sum } from "../../../model/math/vector.ts";
import { ApiError } from "../../../protocol/errors.ts";
import { CHECK, PING, PONG, type Push } from "../../../protocol/live.ts";
import type { Env } from "../../http/env.ts";
import { Database } from "../../store/database.ts";
import { type Invocation, newInvocation } from "../../store/invocation.ts";
import { logFailure } from "../../store/log.ts";
import { readVersion } from "../archive/personas.ts";
import { QUIET_MS } from "./announce.ts";
import { readOverview } from "./overview.ts";
import { closeRevoked, isOpen, noteOn, readStandings, type Watcher, watcherOf } from "./watchers.ts";

declare module "../../http/env.ts" {
  interface Env {
    LIVE: DurableObjectNamespace<LiveFeed>;
  }
}

/**
 * The wait before a look. It is short after a calm, so that a click shows at once. While changes keep coming it grows with
 * their rate, since nobody can follow single runs then, and every push takes time from the fleet.
 */
const WAIT_MS = { first: 100, calm: 300, busy: 1000, perEventASecond: 20, longest: 8000 };
const TICKET_MS = 10_000;

export class LiveFeed extends DurableObject<Env> {
  /** Tickets are kept only in memory. They expire before the object can hibernate and forget them. */
  readonly #tickets = new Map<string, { watcher: Watcher; until: number }>();
  #lookUntil = 0;
  #isLooking = false;

  constructor(context: DurableObjectState, env: Env) {
    super(context, env);
    context.setWebSocketAutoResponse(new WebSocketRequestResponsePair(PING, PONG));
  }

  /** A browser cannot give a WebSocket a header, and a key must not stand in a URL. */
  issueTicket(watcher: Watcher): string {
    const [ticket, now] = [crypto.randomUUID(), Date.now()];
    for (const [old, { until }] of this.#tickets) if (until < now) this.#tickets.delete(old);
    this.#tickets.set(ticket, { watcher, until: now + TICKET_MS });
    return ticket;
  }

  override async fetch(request: Request): Promise<Response> {
    const ticket = new URL(request.url).searchParams.get("ticket") ?? "";
    const issued = this.#tickets.get(ticket);
    this.#tickets.delete(ticket);
    if (!issued || issued.until < Date.now()) return new Response(null, { status: 401 });
    const { keyId } = issued.watcher;
    const [standing] = (await readStandings(Database.of(this.env), keyId ? [keyId] : [])).values();
    if (keyId && !standing) return new Response(null, { status: 401 });
    const { 0: client, 1: socket } = new WebSocketPair();
    this.ctx.acceptWebSocket(socket);
    socket.serializeAttachment({ ...issued.watcher, lists: standing?.lists });
    this.#lookFor(QUIET_MS.unwatched);
    return new Response(null, { status: 101, webSocket: client });
  }

  /** Gives whether anyone is connected. */
  async changed(lists: boolean): Promise<boolean> {
    const sockets = this.ctx.getWebSockets();
    if (sockets.length > 0) this.#lookFor(QUIET_MS.watched);
    if (lists) await tellOfLists(Database.of(this.env), sockets);
    return sockets.length > 0;
  }

  override webSocketMessage(_socket: WebSocket, message: string | ArrayBuffer): void {
    if (message === CHECK) this.#lookFor(0);
  }

  override webSocketClose(socket: WebSocket): void {
    socket.close();
  }

  #lookFor(ms: number): void {
    this.#lookUntil = Math.max(this.#lookUntil, Date.now() + ms + 1);
    if (!this.#isLooking) this.ctx.waitUntil(this.#keepLooking());
  }

  async #keepLooking(): Promise<void> {
    this.#isLooking = true;
    for (let wait = WAIT_MS.first, streak = 0; this.#isLooking; ) {
      await scheduler.wait(wait);
      const invocation = newInvocation(Database.of(this.env), "system", this.ctx);
      const events = await this.#pushAll(invocation);
      streak = events > 0 ? streak + 1 : 0;
      const rate = events / Math.max(1, wait / 1000);
      wait = Math.min(
        WAIT_MS.longest,
        (streak > 2 ? WAIT_MS.busy : WAIT_MS.calm) + WAIT_MS.perEventASecond * rate,
      );
      this.#isLooking = streak > 0 || invocation.now < this.#lookUntil;
    }
  }

  /** Returns the number of events that the pages had not yet been told of. */
  async #pushAll(invocation: Invocation): Promise<number> {
    const byArchive = Map.groupBy(
      this.ctx.getWebSockets().filter(isOpen),
      (socket) => watcherOf(socket).archive,
    );
    return sum(
      await Promise.all([...byArchive].map(([archive, sockets]) => push(invocation, archive, sockets))),
    );
  }
}

async function push(invocation: Invocation, archive: string, sockets: WebSocket[]): Promise<number> {
  try {
    const current = await readVersion(invocation, archive);
    const behind = sockets.filter((socket) => watcherOf(socket).version !== current);
    const read = behind.length > 0 ? await readOverview(invocation, archive) : undefined;
    await closeRevoked(invocation.db, sockets);
    if (!read) return 0;
    const { version, overview } = read;
    const { seq } = overview;
    const events = Math.max(1, ...behind.map((socket) => seq - (watcherOf(socket).seq ?? seq)));
    sendAll(behind, { type: "overview", overview });
    for (const socket of behind) noteOn(socket, { version, seq });
    return events;
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "not_found")) logFailure("pushing", error, { archive });
    // A page must not look live when it is not. It learns the cause when it connects again.
    for (const socket of sockets) socket.close(1011, "The archive cannot be read.");
    return 0;
  }
}

/** A key that is held to one archive is told only when that archive's lists have changed. */
async function tellOfLists(db: Database, sockets: WebSocket[]): Promise<void> {
  const standings = await closeRevoked(db, sockets);
  for (const socket of sockets.filter(isOpen)) {
    const watcher = watcherOf(socket);
    const lists = watcher.keyId && standings.get(watcher.keyId)?.lists;
    if (lists && lists === watcher.lists) continue;
    noteOn(socket, { lists });
    sendAll([socket], { type: "lists" });
  }
}

function sendAll(sockets: WebSocket[], message: Push): void {
  const text = JSON.stringify(message);
  for (const socket of sockets.filter(isOpen)) socket.send(text);
}
