/** Actions: each runs once at a time, says what came of it, and then reads the archive again. */

import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Rule } from "../../protocol/access.ts";
import { refresh } from "../state/live.ts";
import { notify } from "../state/notices.tsx";
import { explain, whyNot } from "../state/session.ts";
import { checkNotBlank, inFormsWords } from "./form-faults.ts";
import { Problem } from "./layout.tsx";

/** A form's text fields by name, without those left blank. */
export type Values = Record<string, string | undefined>;

/** It gives what to tell the user. `isCancelled` is for an action that can be taken back: the user has closed its dialog. */
export type Action = (
  values: Values,
  form: FormData,
  isCancelled: () => boolean,
) => Promise<string | undefined>;

/** The names in a field that takes several, separated by commas. */
export function namesIn(text = ""): string[] {
  return text.split(",").flatMap((name) => name.trim() || []);
}

function useAction(
  onFailure: (error: unknown) => void,
): [isBusy: boolean, run: (work: () => ReturnType<Action>) => void] {
  const [isBusy, setBusy] = useState(false);
  const running = useRef(false);
  const run = async (work: () => ReturnType<Action>): Promise<void> => {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    try {
      const said = await work();
      if (said) notify(said);
      await refresh();
    } catch (error) {
      onFailure(error);
    }
    running.current = false;
    setBusy(false);
  };
  return [isBusy, run];
}

function notifyFailure(error: unknown): void {
  notify(explain(error), { isFailure: true });
}

/** A Worker nearby answers between the two clicks of a double click, so being busy is no guard against the second. */
export function onFirstClick(handle?: () => void): (event: MouseEvent) => void {
  return (event) => (event.detail > 1 ? event.preventDefault() : handle?.());
}

export interface ButtonProps {
  label: string;
  /** Its name for a screen reader, where many rows have the same label. */
  name?: string;
  tone?: "primary" | "danger";
  /** What its action asks of the key, where that is not simply admin. */
  rule?: Rule;
}

/** It is disabled, and says why, if the tab's key may not do its action. */
export function Pressable(props: ButtonProps & { isBusy?: boolean; onPress(): void }): JSX.Element {
  const why = whyNot(props.rule ?? { access: "admin" });
  return (
    <button
      type="button"
      class={props.tone}
      aria-label={props.name}
      aria-busy={props.isBusy}
      disabled={why !== undefined}
      title={why}
      onClick={onFirstClick(props.onPress)}
    >
      {props.label}
    </button>
  );
}

export function Button(props: ButtonProps & { action(): ReturnType<Action> }): JSX.Element {
  const [isBusy, run] = useAction(notifyFailure);
  return <Pressable {...props} isBusy={isBusy} onPress={() => run(props.action)} />;
}

export interface FormProps {
  submit: string;
  /** Its action destroys something. */
  isGrave?: boolean;
  action: Action;
  /** Shown until the form has one of its own. */
  failure?: string;
  onCancel?(): void;
  /** Without this, nothing can cancel the action once it has been sent, so Cancel is disabled meanwhile. */
  canBeTakenBack?: boolean;
  children?: ComponentChildren;
}

export function Form(props: FormProps): JSX.Element {
  const { submit, isGrave, action, failure, onCancel, canBeTakenBack, children } = props;
  const [why, setWhy] = useState<string>();
  const element = useRef<HTMLFormElement>(null);
  const [isBusy, run] = useAction((error) =>
    element.current ? setWhy(inFormsWords(element.current, error)) : notifyFailure(error),
  );
  const send = (event: SubmitEvent & { currentTarget: HTMLFormElement }): void => {
    event.preventDefault();
    const { currentTarget } = event;
    const form = new FormData(currentTarget);
    const filled = [...form].flatMap(([name, value]) =>
      typeof value === "string" && value.trim() ? [[name, value]] : [],
    );
    setWhy(undefined);
    run(() => {
      checkNotBlank(currentTarget);
      return action(Object.fromEntries(filled), form, () => currentTarget.closest("dialog")?.open === false);
    });
  };
  const isCommitted = isBusy && !canBeTakenBack;
  return (
    <form ref={element} onSubmit={send} data-committed={isCommitted || undefined}>
      {children}
      <Problem text={why ?? failure} />
      <div class="actions">
        {onCancel && (
          <button type="button" disabled={isCommitted} onClick={onFirstClick(onCancel)}>
            Cancel
          </button>
        )}
        <button
          type="submit"
          class={isGrave ? "danger" : "primary"}
          aria-busy={isBusy}
          onClick={onFirstClick()}
        >
          {submit}
        </button>
      </div>
    </form>
  );
}
