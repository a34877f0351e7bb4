import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

/** A line that opens to show a whole value. That may be large, so it is laid out only then. */
export function Unfolding({ value, children }: { value: unknown; children: ComponentChildren }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{children}</summary>
      {isOpen && <pre>{JSON.stringify(value, null, 2)}</pre>}
    </details>
  );
}
