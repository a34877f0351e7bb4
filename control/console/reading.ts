import { useEffect, useRef, useState } from "preact/hooks";
import type { z } from "zod";
import { archiveName } from "./address.ts";
import { api, explain } from "./session.ts";

export interface Reading<Value> {
  value?: Value;
  error?: string;
}

/** Loads again when `subject` or `version` changes. While only the version has, the last value stays on show. */
export function useLoaded<Value>(
  subject: string,
  load: () => Promise<Value>,
  version?: unknown,
): Reading<Value> {
  const [loaded, setLoaded] = useState<Reading<Value> & { subject?: string; turn: number }>({ turn: 0 });
  const turns = useRef(0);
  useEffect(() => {
    const turn = ++turns.current;
    // Answers may overtake each other.
    const settle = (reading: Reading<Value>): void =>
      setLoaded((last) => {
        const kept = last.subject === subject ? last.value : undefined;
        return last.turn > turn ? last : { value: kept, ...reading, subject, turn };
      });
    load().then(
      (value) => settle({ value }),
      (error) => settle({ error: explain(error) }),
    );
  }, [subject, version]);
  return loaded.subject === subject ? loaded : {};
}

/** A GET of the API. Without a path it reads nothing. */
export function useReading<Value>(
  path: string | undefined,
  answer: z.ZodType<Value>,
  version?: unknown,
): Reading<Value | undefined> {
  return useLoaded(
    `${archiveName.value} ${path}`,
    async () => (path ? api().get(path, answer) : undefined),
    version,
  );
}

/** Goes up every `ms` while that is given. */
export function useTicks(ms: number | undefined): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = ms && setInterval(() => document.hidden || setTicks((count) => count + 1), ms);
    return () => clearInterval(timer);
  }, [ms]);
  return ticks;
}
