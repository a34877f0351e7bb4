import type { JSX } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { MAIN_ARCHIVE } from "../../protocol/archives.ts";
import { moment } from "../parts/format.ts";
import { Awaited } from "../parts/layout.tsx";
import { archiveName, param, view } from "../state/address.ts";
import { createdMs, currentAt, link, overview, trouble } from "../state/live.ts";
import { Notices } from "../state/notices.tsx";
import { useLoaded } from "../state/reading.ts";
import { key, ownKey } from "../state/session.ts";
import { Header, Tabs } from "./header.tsx";
import { SignIn } from "./sign-in.tsx";
import { type Load, VIEWS } from "./views.ts";

export function App(): JSX.Element {
  const entry = VIEWS.find(({ name }) => name === view.value);
  const title = key.value ? `${entry?.title ?? "Not found"} · ${archiveName.value}` : "Sign in";
  useEffect(() => {
    document.title = `${title} · Persona Control`;
  }, [title]);
  if (!key.value) return <SignIn />;

  const siblings = VIEWS.filter(({ section }) => section === entry?.section).map(({ title }) => title);
  return (
    <>
      <Header section={entry?.section} />
      <main>
        <Staleness />
        {entry && siblings.length > 1 && (
          <Tabs label={entry.section} kind="inner" titles={siblings} current={entry.title} />
        )}
        {entry ? (
          <Page key={`${archiveName.value} ${createdMs.value} ${entry.name}`} load={entry.load} />
        ) : (
          <Lost why="There is no such page." />
        )}
      </main>
      <Notices />
    </>
  );
}

function Page({ load }: { load: Load }): JSX.Element {
  const code = useLoaded("", load);
  const [crash, forgetCrash] = useErrorBoundary();
  // A report that cannot be drawn must not take the list and the others with it.
  useEffect(forgetCrash, [param("id")]);
  const shown = overview.value;
  const isBack = code.error !== undefined && link.value === "live";
  useEffect(() => void (isBack && reloadOnce()), [isBack]);
  if (code.error)
    return <Lost why="This page could not be fetched. It opens as soon as the server answers." />;
  if (crash) return <Lost why={`This page failed, and a reload may mend it: ${crash.message}`} />;
  if (!shown && trouble.value) return <Lost why={trouble.value} />;
  return <Awaited reading={shown ? code : {}}>{({ View }) => shown && <View overview={shown} />}</Awaited>;
}

const RELOADED = "persona-control reloaded";
const RELOAD_PAUSE_MS = 10_000;

/** A browser never asks again for a script that once failed, and after a deploy the script has another name. */
function reloadOnce(): void {
  const waitMs = Math.max(0, Number(sessionStorage.getItem(RELOADED)) + RELOAD_PAUSE_MS - Date.now());
  setTimeout(() => {
    if (link.value !== "live") return;
    sessionStorage.setItem(RELOADED, String(Date.now()));
    location.reload();
  }, waitMs);
}

function Lost({ why }: { why: string }): JSX.Element {
  return (
    <section class="card">
      <h1>Nothing to show</h1>
      <p role="alert">{why}</p>
      <a href="#/personas">Go to the {ownKey.value?.archive ?? MAIN_ARCHIVE} archive</a>
    </section>
  );
}

function Staleness(): JSX.Element | null {
  if (link.value !== "stale" || !currentAt.value) return null;
  return (
    <p class="banner stale" role="alert">
      <strong>Not live.</strong> This is the archive as of {moment(currentAt.value)}. {trouble.value} Trying
      again.
    </p>
  );
}
