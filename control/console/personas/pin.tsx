import type { JSX } from "preact";
import { type Elite, PinAnswer, type Pinned, UnpinAnswer } from "../../protocol/personas.ts";
import { Ask } from "../parts/ask.tsx";
import { Button } from "../parts/form.tsx";
import { shortHash } from "../parts/format.ts";
import { archiveName } from "../state/address.ts";
import { api } from "../state/session.ts";

type Place = Pick<Pinned, "cell" | "genome_hash">;

const placeText = ({ cell, genome_hash }: Place): string => `${shortHash(genome_hash)} for ${cell}`;

export function Pin(props: Place & { title: string; pinned: Place | null }): JSX.Element {
  const { cell, genome_hash, title, pinned } = props;
  const pin = async (): Promise<string> => {
    const { replaced } = await api().post("/personas/pin", { cell, genome_hash }, PinAnswer);
    return `Pinned ${title}${replaced ? `, in place of ${placeText(replaced)}` : ""}. The next device plays it.`;
  };
  if (!pinned || (pinned.cell === cell && pinned.genome_hash === genome_hash))
    return <Button label="Pin" action={pin} />;
  return (
    <Ask label="Pin" title={`Replace the pin of ${archiveName.value}?`} submit="Replace" action={pin}>
      <p>An archive has one pin, and no device has played {placeText(pinned)} yet.</p>
    </Ask>
  );
}

async function unpin(): Promise<string> {
  await api().delete("/personas/pin", UnpinAnswer);
  return "Cleared the pin.";
}

export function PinBanner({ cell, genome_hash, elites }: Place & { elites: Elite[] }): JSX.Element {
  const name = elites.find((elite) => elite.cell === cell && elite.genome_hash === genome_hash)?.name;
  return (
    <p class="banner calm">
      <span>
        <b>{name ?? shortHash(genome_hash)}</b> is pinned for {cell}, until a device has played it.
      </span>
      <Button label="Clear pin" action={unpin} />
    </p>
  );
}
