import { computed, effect, signal } from "@preact/signals";
import { Api } from "../client/api.ts";
import { ApiError, orFailure } from "../src/core/errors.ts";
import { adjust, archiveName, param } from "./address.ts";

const STORED = "persona-control key";

export const WORKER_URL = new URL(".", location.href).href;
export const key = signal(sessionStorage.getItem(STORED) ?? localStorage.getItem(STORED));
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

export function signIn(given: string, { remember }: { remember: boolean }): void {
  signOut();
  (remember ? localStorage : sessionStorage).setItem(STORED, given);
  key.value = given;
}

export function signOut(why?: string): void {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(STORED);
  refusal.value = why;
  key.value = null;
}

/** A failure as a sentence. A refused key signs the tab out. */
export function explain(error: unknown): string {
  if (error instanceof ApiError && error.code === "unauthorized") signOut(error.message);
  return error instanceof Error ? error.message : String(error);
}

// A link may carry the key after its #, which no server sees. It leaves the address bar before anything is drawn.
effect(() => {
  const linked = param("key");
  if (!linked) return;
  adjust({ key: undefined });
  signIn(linked, { remember: true });
});
