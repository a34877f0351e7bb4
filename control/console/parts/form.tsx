/** Actions: each runs once at a time, says what came of it, and then reads the archive again. */
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { Rule } from "../../protocol/access.ts";
import { refresh } from "../state/live.ts";
import { notify } from "../state/notices.tsx";
import { explain, whyNot } from "../state/session.ts";

/** A form's text fields by name, without those left blank. */
export type Values = Record<string, string | undefined>;

/** It gives what to tell the user. */
type Action = (values: Values, form: FormData) => Promise<string | undefined>;

function useAction(
  onFailure: (why: string) => void,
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
      onFailure(explain(error));
    }
    running.current = false;
    setBusy(false);
  };
  return [isBusy, run];
}

/** A Worker nearby answers between the two clicks of a double click, so being busy is no guard against the second. */
export function onFirstClick(handle?: () => void): (event: MouseEvent) => void {
  return (event) => (event.detail > 1 ? event.preventDefault() : handle?.());
}

interface ButtonProps {
  label: string;
  /** Its name for a screen reader, where many rows have the same label. */
  name?: string;
  tone?: "primary" | "danger";
  /** What its action asks of the key, where that is not simply admin. */
  rule?: Rule;
}

/** A button's attributes, which disable it and say why if the tab's key may not do its action. */
export function allowedBy(rule: Rule = { access: "admin" }): { disabled: boolean; title?: string } {
  const why = whyNot(rule);
  return { disabled: why !== undefined, title: why };
}

export function Button({
  label,
  name,
  tone,
  rule,
  action,
}: ButtonProps & { action(): ReturnType<Action> }): JSX.Element {
  const [isBusy, run] = useAction((why) => notify(why, { isFailure: true }));
  return (
    <button
      type="button"
      class={tone}
      aria-label={name}
      aria-busy={isBusy}
      {...allowedBy(rule)}
      onClick={onFirstClick(() => run(action))}
    >
      {label}
    </button>
  );
}

interface FormProps {
  submit: string;
  tone?: ButtonProps["tone"];
  action: Action;
  /** Shown until the form has one of its own. */
  failure?: string;
  onCancel?(): void;
  children?: ComponentChildren;
}

export function Form({
  submit,
  tone = "primary",
  action,
  failure,
  onCancel,
  children,
}: FormProps): JSX.Element {
  const [why, setWhy] = useState<string>();
  const [isBusy, run] = useAction(setWhy);
  const send = (event: SubmitEvent & { currentTarget: HTMLFormElement }): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const filled = [...form].flatMap(([name, value]) =>
      typeof value === "string" && value ? [[name, value]] : [],
    );
    setWhy(undefined);
    run(() => action(Object.fromEntries(filled), form));
  };
  return (
    <form onSubmit={send}>
      {children}
      {(why ?? failure) && (
        <p class="problem" role="alert">
          {why ?? failure}
        </p>
      )}
      <div class="actions">
        {onCancel && (
          <button type="button" onClick={onFirstClick(onCancel)}>
            Cancel
          </button>
        )}
        <button type="submit" class={tone} aria-busy={isBusy} onClick={onFirstClick()}>
          {submit}
        </button>
      </div>
    </form>
  );
}

export function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is its child
    <label class="field">
      <span>
        {label} {hint && <small>{hint}</small>}
      </span>
      {children}
    </label>
  );
}

type AskProps = ButtonProps &
  Pick<FormProps, "submit" | "action" | "children"> & { title: string; isGrave?: boolean };

/** A button that opens a form in a dialog. The action is the one from when it opened, whatever is pushed meanwhile. */
export function Ask(props: AskProps): JSX.Element {
  const [opened, setOpened] = useState<AskProps>();
  return (
    <>
      <button
        type="button"
        class={props.tone}
        aria-label={props.name}
        {...allowedBy(props.rule)}
        onClick={onFirstClick(() => setOpened(props))}
      >
        {props.label}
      </button>
      {opened && <Dialog {...opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}

function Dialog({
  title,
  submit,
  isGrave,
  action,
  children,
  onClose,
}: AskProps & { onClose(): void }): JSX.Element {
  const [dialog, id] = [useRef<HTMLDialogElement>(null), useId()];
  useEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  const actAndClose: Action = async (...given) => {
    const said = await action(...given);
    close();
    return said;
  };
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      <Form submit={submit} tone={isGrave ? "danger" : "primary"} action={actAndClose} onCancel={close}>
        {children}
      </Form>
    </dialog>
  );
}
