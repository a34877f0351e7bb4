import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import type { Context } from "hono";
import { ApiError } from "../core/errors.ts";
import { parseBody } from "./body.ts";
import type { AppEnv } from "./route.ts";

/** Checks the request's key, and gives the name by which the ledger knows it. */
export function authenticate({ env, req }: Context<AppEnv>, bodyText: string): string {
  if (!env.CONTROL_KEY) {
    throw new ApiError(
      "unavailable",
      "This Worker has no CONTROL_KEY. Set one with `npx wrangler secret put CONTROL_KEY`, " +
        "or locally with `npx wrangler dev --var CONTROL_KEY:yourkey`.",
    );
  }
  const bearer = /^Bearer +(.+)$/i.exec(req.header("Authorization") ?? "")?.[1];
  const key = bearer || req.query("key") || keyInBody(bodyText);
  if (!key) {
    const ways = 'Send it as "Authorization: Bearer KEY", as ?key=KEY, or as "key" in the JSON body.';
    throw new ApiError("unauthorized", `This route needs a key. ${ways}`);
  }
  // Hashing gives both sides one length, which timingSafeEqual needs.
  if (!crypto.subtle.timingSafeEqual(sha256(utf8ToBytes(key)), sha256(utf8ToBytes(env.CONTROL_KEY)))) {
    throw new ApiError("unauthorized", "That key is not valid for this Worker.");
  }
  return "control";
}

/** A broken body that seems to hold a key is reported as broken, which is the real cause. */
function keyInBody(text: string): string | undefined {
  const body = text.includes('"key"') ? parseBody(text) : undefined;
  const key = typeof body === "object" && body !== null && "key" in body ? body.key : undefined;
  return typeof key === "string" ? key : undefined;
}

/** For a route that refuses unknown fields. */
export function withoutKey(body: unknown): unknown {
  if (typeof body !== "object" || body === null || !("key" in body)) return body;
  const { key, ...rest } = body;
  return rest;
}
