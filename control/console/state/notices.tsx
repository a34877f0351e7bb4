import { signal } from "@preact/signals";
import type { JSX } from "preact";

const SHOWN_MS = 6000;

const notices = signal<{ id: number; text: string; isFailure: boolean }[]>([]);
let ids = 0;

/** A failure stays until it is dismissed. */
export function notify(
  text: string,
  { isFailure = false, stays = isFailure }: { isFailure?: boolean; stays?: boolean } = {},
): void {
  const id = ++ids;
  withdraw(text);
  notices.value = [...notices.peek().slice(-2), { id, text, isFailure }];
  if (!stays) setTimeout(() => dismiss(id), SHOWN_MS);
}

/** For a notice that is no longer true. */
export function withdraw(text: string): void {
  notices.value = notices.peek().filter((notice) => notice.text !== text);
}

function dismiss(id: number): void {
  notices.value = notices.value.filter((notice) => notice.id !== id);
}

export function Notices(): JSX.Element {
  return (
    <div class="notices" role="log" aria-label="Notices">
      {notices.value.map(({ id, text, isFailure }) => (
        <p key={id} class={isFailure ? "notice failure" : "notice"}>
          {text}
          <button type="button" class="plain" aria-label="Dismiss" onClick={() => dismiss(id)}>
            ×
          </button>
        </p>
      ))}
    </div>
  );
}
