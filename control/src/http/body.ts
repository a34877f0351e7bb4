import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { ApiError, tooLarge } from "../core/errors.ts";

export function limitBody(maxSize: number): MiddlewareHandler {
  return bodyLimit({
    maxSize,
    onError() {
      throw tooLarge("body", `must be at most ${maxSize} bytes on this route`);
    },
  });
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
