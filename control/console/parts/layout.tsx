import type { ComponentChildren, JSX } from "preact";
import { useId, useState } from "preact/hooks";

export interface Titled {
  title: string;
  about?: ComponentChildren;
  actions?: ComponentChildren;
}

/** A view's title, what it is for, and its buttons. With an `id` it is a card's. */
export function Heading({ title, about, actions, id }: Titled & { id?: string }): JSX.Element {
  return (
    <div class="heading">
      <div>
        {id ? <h2 id={id}>{title}</h2> : <h1>{title}</h1>}
        {about && <p class="muted">{about}</p>}
      </div>
      <div class="actions">{actions}</div>
    </div>
  );
}

export function Card(props: Titled & { class?: string; children?: ComponentChildren }): JSX.Element {
  const id = useId();
  return (
    <section class={`card ${props.class ?? ""}`} aria-labelledby={id}>
      <Heading {...props} id={id} />
      {props.children}
    </section>
  );
}

export function Problem({ text }: { text?: string | null }): JSX.Element | null {
  return text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;
}

interface AwaitedProps<Value> {
  reading: { value?: Value; error?: string };
  children(value: Value): ComponentChildren;
}

/** Shows a reading once it is there, and says so if it has failed. */
export function Awaited<Value>({ reading: { value, error }, children }: AwaitedProps<Value>): JSX.Element {
  return (
    <>
      <Problem text={error} />
      {value !== undefined ? children(value) : !error && <p class="muted loading">Loading…</p>}
    </>
  );
}

/** The first `most` of some items, and a button that shows them all, if there are more. */
export function useFirst<Item>(items: Item[], most: number, plural = "genes"): [Item[], JSX.Element | false] {
  const [showsAll, setShowsAll] = useState(false);
  const button = items.length > most && (
    <button type="button" class="plain" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
      {showsAll ? "Show fewer" : `Show all ${items.length} ${plural}`}
    </button>
  );
  return [showsAll ? items : items.slice(0, most), button];
}

export function Sentences({ sentences }: { sentences: string[] }): JSX.Element {
  return (
    <ul class="sentences">
      {sentences.map((sentence) => (
        <li key={sentence}>{sentence}</li>
      ))}
    </ul>
  );
}

export type Fact = [label: string, value: ComponentChildren, note?: ComponentChildren];

export function Facts({ facts }: { facts: Fact[] }): JSX.Element {
  return (
    <dl class="facts">
      {facts.map(([label, value, note]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            {value}
            {note && <small>{note}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** One entry of a legend. `mark` is the classes that draw its sample. */
export function Key({ mark, text }: { mark: string; text: string }): JSX.Element {
  return (
    <span>
      <i class={mark} /> {text}
    </span>
  );
}

export type Tone = "good" | "bad" | "warn" | "plain";

export function Badge({ tone, children }: { tone?: Tone; children: ComponentChildren }): JSX.Element {
  return <span class={`badge ${tone ?? "plain"}`}>{children}</span>;
}

/** Sideways on a narrow screen, by keyboard too. */
export function Scrolling({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y: what scrolls must take the focus, and a name, but is no landmark
    <div class="scrolling" role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}
