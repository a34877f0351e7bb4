import { batch, computed, effect, signal } from "@preact/signals";
import { Api } from "../../client/api.ts";
import { type Rule, whyForbidden } from "../../protocol/access.ts";
import { ApiError, messageOf, orFailure } from "../../protocol/errors.ts";
import { SelfAnswer } from "../../protocol/keys.ts";
import { adjust, archiveName, param } from "./address.ts";
import { notify } from "./notices.tsx";

const STORED = "persona-control key";

export const WORKER_URL = new URL(".", location.href).href;
export const key = signal(sessionStorage.getItem(STORED) ?? localStorage.getItem(STORED));
/** What the Worker says of the key, once it has been asked. */
export const ownKey = signal<SelfAnswer>();
/** Why the last key was given up. */
export const refusal = signal<string>();

/** An ApiError when the address names no possible archive. */
export const connection = computed(() =>
  orFailure(() => new Api(WORKER_URL, key.value ?? "", archiveName.value)),
);

export function api(): Api {
  if (connection.value instanceof ApiError) throw connection.value;
  return connection.value;
}

/** The browser's stored key is shared by its tabs, so a key takes that place only once the Worker has accepted it. */
let isToBeRemembered = false;

export function signIn(given: string, { remember }: { remember: boolean }): void {
  sessionStorage.setItem(STORED, given);
  isToBeRemembered = remember;
  batch(() => {
    [key.value, ownKey.value, refusal.value] = [given, undefined, undefined];
  });
}

/** With a reason, the key was refused, and any other that the browser has stored stays. */
export function signOut(why?: string): void {
  for (const storage of [sessionStorage, localStorage])
    if (why === undefined || storage.getItem(STORED) === key.value) storage.removeItem(STORED);
  refusal.value = why;
  key.value = null;
  ownKey.value = undefined;
}

effect(() => {
  if (!ownKey.value || !key.value || !isToBeRemembered) return;
  localStorage.setItem(STORED, key.value);
  sessionStorage.removeItem(STORED);
  isToBeRemembered = false;
});

/** Asks what a key may do. One that cannot read is of no use here, and is refused like a wrong one. */
export async function describeKey(asking: Api): Promise<SelfAnswer> {
  const described = await asking.get("/keys/self", SelfAnswer);
  const why = whyForbidden(described, { access: "read" });
  if (why) throw new ApiError("unauthorized", why);
  return described;
}

/** Why the tab's key may not do what has this rule. Until that is known, it is left to the Worker to refuse. */
export function whyNot(rule: Rule): string | undefined {
  return ownKey.value && whyForbidden(ownKey.value, rule);
}

/** A failure as a sentence. A refused key signs the tab out. */
export function explain(error: unknown): string {
  if (error instanceof ApiError && error.code === "unauthorized") signOut(error.message);
  if (error instanceof ApiError && error.code === "stale_epoch")
    return `Someone has started epoch ${error.body.epoch} meanwhile, so nothing was done.`;
  return messageOf(error);
}

// A link may carry the key after its #, which no server sees. It leaves the address bar before anything is drawn.
effect(() => {
  const linked = param("key");
  if (!linked) return;
  adjust({ key: undefined });
  const remember = (localStorage.getItem(STORED) ?? linked) === linked;
  signIn(linked, { remember });
  if (!remember) notify("Only this tab uses the link's key. The browser keeps the key that it had.");
});

// A key that is held to one archive opens on that one.
effect(() => {
  const archive = ownKey.value?.archive;
  if (archive && !param("archive")) adjust({ archive });
});
