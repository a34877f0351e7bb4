import type { JSX } from "preact";
import { whyNotArena } from "../../arena/fit.ts";
import type { Spec } from "../../src/core/wire/spec.ts";
import { linkTo } from "../address.ts";
import { Card } from "../parts/layout.tsx";
import { api } from "../session.ts";

export function FirstSteps({ spec }: { spec: Spec }): JSX.Element {
  const { url, archive } = api();
  const isArena = !whyNotArena(spec);
  return (
    <Card title="No runs yet" about="Start a learner, and the grid fills as its runs land.">
      <pre>
        npx personactl evolve --url {url} --archive {archive} --runs 2000
        {isArena || " --evaluator 'YOUR GAME'"}
      </pre>
      <p>
        It takes its key from <code>CONTROL_KEY</code>, or from the folder that serves this Worker.{" "}
        {isArena && (
          <>
            You can also <a href={linkTo("watch", { mode: "learn" })}>let this tab learn</a>, or bring your
            own game with <code>npx personactl init</code>.
          </>
        )}
      </p>
    </Card>
  );
}
