/** One structured line. Never pass a URL or a body: either may hold a key. */
export function logFailure(
  what: string,
  error: unknown,
  details: Record<string, string | number> = {},
): void {
  console.error(JSON.stringify({ what, ...details, error: describe(error) }));
}

function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause === undefined
    ? (error.stack ?? error.message)
    : `${error.message} <- ${describe(error.cause)}`;
}
