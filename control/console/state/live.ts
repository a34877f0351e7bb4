/** The archive as the feed last pushed it. Views read the rest from the API, again whenever one of these moves. */
import { batch, computed, effect, signal } from "@preact/signals";
import { isArenaSpec } from "../../arena/fit.ts";
import type { Api } from "../../client/api.ts";
import { backoffMs } from "../../client/backoff.ts";
import { counted, lapsedPinText } from "../../model/wording.ts";
import { ApiError } from "../../protocol/errors.ts";
import { EventsAnswer } from "../../protocol/events.ts";
import { Overview, PONG, type Push } from "../../protocol/live.ts";
import { notify } from "./notices.tsx";
import { connection, describeKey, explain, key, ownKey } from "./session.ts";
import { listen } from "./socket.ts";

const LONGEST_RETRY_MS = 10_000;
/** The feed opens with an overview, which may be large. The API is asked for one only if that is this late. */
const FIRST_PUSH_MS = 1500;

export const overview = signal<Overview>();
/** Tells the archive from an earlier one of the same name. */
export const createdMs = computed(() => overview.value?.terms.created_ms);
export const isArena = computed(() => !!overview.value && isArenaSpec(overview.value.terms.spec));
/** Counts the times that the lists of archives, snapshots, studies, keys and exclusions may have changed. */
export const listsVersion = signal(0);
export const link = signal<"connecting" | "live" | "stale">("connecting");
/** When the overview was last known to be current. */
export const currentAt = signal<number>();
/** Why it cannot be read. */
export const trouble = signal<string>();

let pushes = 0;

/** Reads the archive now, so that a tab sees its own action without waiting for the feed. */
export async function refresh(): Promise<void> {
  const [api, pushesBefore] = [connection.peek(), pushes];
  if (api instanceof ApiError) return;
  listsVersion.value = listsVersion.peek() + 1;
  const read = await readOverview(api).catch((error: Error) => error);
  if (api !== connection.peek() || pushes !== pushesBefore) return;
  if (read instanceof Error) trouble.value = explain(read);
  else show(read);
}

async function learnOfKey(api: Api): Promise<void> {
  const described = ownKey.peek() ?? (await describeKey(api));
  if (api === connection.peek()) ownKey.value = described;
}

async function readOverview(api: Api): Promise<Overview> {
  await learnOfKey(api);
  return api.get("/personas/overview", Overview);
}

function show(next: Overview): void {
  const last = overview.peek();
  if (last?.personas.pinned && next.terms.epoch > last.terms.epoch)
    notify(lapsedPinText(last.personas.pinned), { stays: true });
  batch(() => {
    overview.value = next;
    currentAt.value = Date.now();
    trouble.value = undefined;
  });
}

async function tellOfMissed(api: Api, seen: Overview, { seq, terms }: Overview): Promise<void> {
  const after = seen.seq;
  if (seq <= after || terms.created_ms !== seen.terms.created_ms) return;
  const { events } = await api.get(
    `/personas/events?kind=promotion&after=${after}&before=${seq + 1}`,
    EventsAnswer,
  );
  notify(`Caught up on ${counted(seq - after, "event")}, with ${counted(events.length, "promotion")}.`);
}

async function follow(api: Api, stop: AbortSignal): Promise<void> {
  let failures = 0;
  let heardAt = 0;
  let lastSeen: Overview | undefined;
  let held: Overview | undefined;

  const showHeld = (): void => {
    // A tab that nobody looks at draws nothing, and so asks for nothing.
    if (!held || (document.hidden && overview.peek())) return;
    show(held);
    held = undefined;
  };
  document.addEventListener("visibilitychange", showHeld, { signal: stop });

  const receive = (text: string): void => {
    heardAt = Date.now();
    if (text === PONG) return;
    const push: Push = JSON.parse(text);
    if (push.type === "lists") return void listsVersion.value++;
    if (push.type !== "overview") return;
    // The lists may have changed between their reading and the opening of the socket.
    if (link.value !== "live") listsVersion.value++;
    if (lastSeen) tellOfMissed(api, lastSeen, push.overview).catch(explain);
    [failures, lastSeen, held] = [0, undefined, push.overview];
    pushes++;
    link.value = "live";
    showHeld();
  };

  while (!stop.aborted) {
    const late = setTimeout(() => link.value === "live" || stop.aborted || refresh(), FIRST_PUSH_MS);
    await learnOfKey(api)
      .then(() => listen(api, stop, receive))
      .catch(() => {});
    clearTimeout(late);
    if (stop.aborted) return;
    // This says why the feed failed. Where a proxy lets no WebSocket through, it is what keeps the page of use.
    refresh();
    if (held) show(held);
    held = undefined;
    // A connection may have died long before that is noticed, as when a laptop sleeps.
    if (link.value === "live") [currentAt.value, lastSeen] = [heardAt, overview.value];
    link.value = "stale";
    await new Promise((resolve) => setTimeout(resolve, backoffMs(api, ++failures, LONGEST_RETRY_MS)));
  }
}

effect(() => {
  const [api, stop] = [connection.value, new AbortController()];
  overview.value = undefined;
  currentAt.value = undefined;
  link.value = "connecting";
  trouble.value = api instanceof ApiError ? api.message : undefined;
  if (key.value && !(api instanceof ApiError)) queueMicrotask(() => follow(api, stop.signal));
  return () => stop.abort();
});
