import type { ComponentChildren, JSX } from "preact";
import type { Reading } from "../state/reading.ts";

interface Props<Value> {
  reading: Reading<Value | undefined>;
  children(value: Value): ComponentChildren;
}

/** Shows a reading once it is there, and says so if it has failed. */
export function Awaited<Value>({ reading: { value, error }, children }: Props<Value>): JSX.Element {
  return (
    <>
      {error && (
        <p class="problem" role="alert">
          {error}
        </p>
      )}
      {value !== undefined ? children(value) : !error && <p class="muted loading">Loading…</p>}
    </>
  );
}
