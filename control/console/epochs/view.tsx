import type { JSX } from "preact";
import { changesNote, epochChanges } from "../../model/epoch-changes.ts";
import { gainText, verifiedText } from "../../model/wording.ts";
import { EpochsAnswer } from "../../protocol/epochs.ts";
import type { Overview } from "../../protocol/live.ts";
import type { Personas } from "../../protocol/personas.ts";
import type { Spec } from "../../protocol/spec.ts";
import { ChangeBar, reachOf, VerdictBadge } from "../parts/change.tsx";
import { moment, NONE } from "../parts/format.ts";
import { Awaited, Card, Heading } from "../parts/layout.tsx";
import { TableCard } from "../parts/table.tsx";
import { Genes } from "../personas/genes.tsx";
import { Grid } from "../personas/grid.tsx";
import { adjust, linkTo, param } from "../state/address.ts";
import { useEpoch, useReading } from "../state/reading.ts";
import { Accepted } from "./accepted.tsx";

export function View({ overview }: { overview: Overview }): JSX.Element {
  const current = overview.terms.epoch;
  const list = useReading(
    "/personas/epochs",
    EpochsAnswer,
    `${current} ${overview.personas.elites.length} ${overview.terms.builds.length}`,
  );
  const chosen = Number(param("epoch") ?? current - 1);
  const isEarlier = chosen > 0 && chosen !== current;
  const earlier = useEpoch(isEarlier ? chosen : 0);
  return (
    <>
      <Heading
        title="Epochs"
        about="An epoch is a stretch in which scores compare. A new one begins after a balance change."
      />
      {isEarlier && (
        <Awaited reading={earlier}>{(then) => <Earlier then={then} overview={overview} />}</Awaited>
      )}
      <Accepted {...overview.terms} />
      <TableCard
        title="All epochs"
        class="short"
        rows={list.value?.epochs.toReversed()}
        error={list.error}
        keyOf={({ epoch }) => epoch}
        columns={[
          [
            "Epoch",
            ({ epoch }) =>
              epoch === current ? `${epoch}, now` : <a href={linkTo("epochs", { epoch })}>Epoch {epoch}</a>,
          ],
          ["Began", ({ started_ms }) => moment(started_ms)],
          ["Elites", ({ elites }) => elites, "number"],
          ["Builds", ({ builds }) => builds.join(", ") || "any", "wide"],
          ["Note", ({ note }) => note, "wide"],
        ]}
      />
    </>
  );
}

function Earlier({ then, overview }: { then: Personas & { spec: Spec }; overview: Overview }): JSX.Element {
  const { epoch, spec } = then;
  const now = { spec: overview.terms.spec, elites: overview.personas.elites };
  const changes = epochChanges(then, now);
  const reach = reachOf(changes.flatMap(({ change }) => change ?? []));
  const chosen = then.elites.find(({ cell }) => cell === param("cell"));
  return (
    <>
      <TableCard
        title={`Epoch ${epoch} beside epoch ${overview.terms.epoch}`}
        about={changesNote(changes)}
        rows={changes}
        empty="Neither has an elite."
        columns={[
          ["Cell", ({ cell }) => cell, "name"],
          ["Verdict", ({ change }) => change && <VerdictBadge {...change} />],
          [`Epoch ${epoch}`, ({ earlier }) => verifiedText(spec.objective, earlier), "number"],
          ["Now", ({ current }) => verifiedText(now.spec.objective, current), "number"],
          ["Change", ({ change }) => (change ? gainText(spec.objective, change) : NONE), "number"],
          ["Against zero", ({ change }) => change && <ChangeBar {...change} reach={reach} />, "long"],
        ]}
      />
      <Card class="board" title={`Epoch ${epoch} as it ended`} about="Choose a cell to see its genes.">
        <Grid spec={spec} personas={then} selected={param("cell")} onSelect={(cell) => adjust({ cell })} />
        {chosen && <Genes spec={spec} genome={chosen.genome} />}
      </Card>
    </>
  );
}
