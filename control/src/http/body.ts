import { ApiError, tooLarge } from "../core/errors.ts";

/**
 * How much of an unwanted body is read and thrown away. Answering before a body has arrived resets the
 * connection, so that the client sees neither this answer nor its next one. Hono's bodyLimit does that.
 */
const DRAINED_BYTES = 64 * 1024 * 1024;

export async function readBody(request: Request, maxBytes: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of request.body ?? []) {
    bytes += chunk.byteLength;
    if (bytes <= maxBytes) chunks.push(chunk);
    if (bytes > DRAINED_BYTES) break;
  }
  if (bytes > maxBytes) throw tooLarge("body", `must be at most ${maxBytes} bytes on this route`);
  return new TextDecoder().decode(await new Blob(chunks).arrayBuffer());
}

/** A body is JSON whatever its Content-Type says, since Godot sends none. An empty one is `{}`. */
export function parseBody(text: string): unknown {
  try {
    return text.trim() === "" ? {} : JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the body, which may hold a key.
    const position = /position (\d+)/.exec(String(error))?.[1];
    const field = /"([^"]{1,64})"\s{0,9}:\s{0,9}-?(?:nan|inf)/i.exec(text)?.[1];
    const cause = field
      ? `${field} is not a number that JSON has`
      : `The body is not valid JSON${position ? ` at character ${position}` : ""}`;
    throw new ApiError("invalid", `${cause}. Note that nan and inf, which Godot prints, are not JSON.`, {
      field: field ?? "body",
    });
  }
}
