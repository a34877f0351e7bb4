import { useEffect, useRef, useState } from "preact/hooks";
import type * as z from "zod";
import { isTransient } from "../../client/api.ts";
import { readArchive } from "../../client/archive-view.ts";
import { ArchivesAnswer } from "../../protocol/archives.ts";
import { archiveName } from "./address.ts";
import { link, listsVersion } from "./live.ts";
import { api, explain } from "./session.ts";

const RETRY_MS = 3000;

export interface Reading<Value> {
  value?: Value;
  error?: string;
  /** The error is one that may pass by itself. */
  mayPass?: boolean;
}

/**
 * Loads again when `subject` or `version` changes. While only the version has, the last value stays on show. A failure
 * that may pass is tried again every few seconds while the page is live.
 */
export function useLoaded<Value>(
  subject: string,
  load: () => Promise<Value>,
  version?: unknown,
): Reading<Value> {
  const [loaded, setLoaded] = useState<Reading<Value> & { subject?: string; turn: number }>({ turn: 0 });
  const turns = useRef(0);
  const retries = useTicks(loaded.mayPass && link.value === "live" ? RETRY_MS : undefined);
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
      (error) => settle({ error: explain(error), mayPass: isTransient(error) }),
    );
  }, [subject, version, retries]);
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

/** Progress is no event, so what `isRunning` is asked for every `ms`, unless the tab is hidden. */
export function usePolled<Value>(
  path: string,
  answer: z.ZodType<Value>,
  isRunning: (value: Value) => boolean,
  ms: number,
  version?: number,
): Reading<Value | undefined> {
  const [isPolling, setPolling] = useState(false);
  const reading = useReading(
    path,
    answer,
    `${listsVersion.value} ${version} ${useTicks(isPolling ? ms : undefined)}`,
  );
  useEffect(() => setPolling(!!reading.value && isRunning(reading.value)), [reading.value]);
  return reading;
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

/** Follows `value`, but changes no more often than every `ms`. */
export function useSlowed<Value>(value: Value, ms: number): Value {
  const [slowed, setSlowed] = useState(value);
  const changedAt = useRef(0);
  useEffect(() => {
    const follow = (): void => {
      changedAt.current = Date.now();
      setSlowed(value);
    };
    const timer = setTimeout(follow, Math.max(0, changedAt.current + ms - Date.now()));
    return () => clearTimeout(timer);
  }, [value]);
  return slowed;
}

export function useArchiveNames(): string[] {
  return (
    useReading("/archives", ArchivesAnswer, listsVersion.value).value?.archives.map(({ name }) => name) ?? []
  );
}

/** An epoch that has ended, which no longer changes. Epoch 0 reads nothing. */
export function useEpoch(epoch: number): Reading<Awaited<ReturnType<typeof readArchive>> | undefined> {
  return useLoaded(`${archiveName.value} ${epoch}`, async () =>
    epoch > 0 ? readArchive(api(), epoch) : undefined,
  );
}
