/** How the ledger names a stored key. It is also how a replay knows which key posted a result. */
export function actorOfKey({ id, name }: { id: string; name: string }): string {
  return `key:${id}:${name}`;
}

/** Undefined for `control`, `cron` and `system`. */
export function keyIdOf(actor: string): string | undefined {
  return /^key:(\w+):/.exec(actor)?.[1];
}
