import { counted } from "../model/wording.ts";
import { byteLength } from "../protocol/bytes.ts";
import { ApiError } from "../protocol/errors.ts";
import { isWhole } from "../snapshot/file.ts";
import type { Api } from "./api.ts";

/** A snapshot's file. An error in a streamed answer can arrive as a clean end, so the file is checked against its checksum. */
export async function downloadSnapshot(api: Api, id: number | string): Promise<string> {
  const text = await api.getText(`/snapshots/${id}/download`);
  if (isWhole(text)) return text;
  const arrived = counted(byteLength(text), "byte");
  throw new ApiError(
    "unavailable",
    `Snapshot ${id} was cut short or damaged on its way (${arrived} arrived), so nothing was saved. Try again.`,
  );
}
