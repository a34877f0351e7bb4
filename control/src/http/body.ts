import { ApiError, tooLarge } from "../../protocol/errors.ts";

/**
 * How much of an unwanted body is read and thrown away. Answering before a body has arrived resets the
 * connection, so that the client sees neither this answer nor its next one. Hono's bodyLimit does that.
 */
const DRAINED_BYTES = 128 * 1024 * 1024;

function unread(request: Request): AsyncIterable<Uint8Array> | [] {
  return request.body?.values({ preventCancel: true }) ?? [];
}

/** The body as it arrives. One that says that it is too large is refused before any of it is used. */
export function bodyChunks(request: Request, maxBytes: number): AsyncIterable<Uint8Array> {
  const check = (bytes: number): void => {
    if (bytes > maxBytes) throw tooLarge("body", `must be at most ${maxBytes} bytes on this route`);
  };
  check(Number(request.headers.get("Content-Length")));
  return (async function* () {
    let bytes = 0;
    for await (const chunk of unread(request)) {
      bytes += chunk.byteLength;
      check(bytes);
      yield chunk;
    }
  })();
}

export async function readBody(request: Request, maxBytes: number): Promise<string> {
  const chunks = bodyChunks(request, maxBytes);
  // HTTP holds a body to its stated length, so only one without needs counting, which is slower.
  const whole = request.headers.has("Content-Length") ? request : new Blob(await Array.fromAsync(chunks));
  return new TextDecoder().decode(await whole.arrayBuffer());
}

/** Throws away whatever of the body has not been read. */
export async function drain(request: Request): Promise<void> {
  let bytes = 0;
  for await (const chunk of unread(request)) {
    bytes += chunk.byteLength;
    if (bytes > DRAINED_BYTES) return;
  }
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

/** An answer that is sent as it is made. Its stated length lets a client tell when it was cut short. */
export function streamOf(pieces: AsyncIterator<string>, bytes: number): ReadableStream {
  const source = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(new TextEncoder().encode(value));
    },
  });
  return source.pipeThrough(new FixedLengthStream(bytes));
}
