interface Difference {
  /** Dotted, as in an error's `field`. */
  path: string;
  a: unknown;
  b: unknown;
}

/** Where two JSON values differ, by sorted path. What one of them lacks is null. */
export function differences(a: unknown, b: unknown, path = ""): Difference[] {
  if (!haveOneShape(a, b)) return (a ?? null) === (b ?? null) ? [] : [{ path, a: a ?? null, b: b ?? null }];
  const [left, right] = [new Map(Object.entries(Object(a))), new Map(Object.entries(Object(b)))];
  return [...new Set([...left.keys(), ...right.keys()])]
    .sort()
    .flatMap((key) => differences(left.get(key), right.get(key), path ? `${path}.${key}` : key));
}

/** Lists of different lengths differ as wholes. */
function haveOneShape(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length;
  return [a, b].every((value) => typeof value === "object" && value !== null && !Array.isArray(value));
}

export function differenceText({ path, a, b }: Difference): string {
  return `${path}: ${JSON.stringify(a)} → ${JSON.stringify(b)}`;
}
