import type { Context } from "hono";
import * as z from "zod";
import type { Rule } from "../../protocol/access.ts";
import { MAIN_ARCHIVE } from "../../protocol/archives.ts";
import { ArchiveName, withDefault } from "../../protocol/fields.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { validate } from "../../protocol/validate.ts";
import type { Database } from "../store/database.ts";
import type { Invocation } from "../store/invocation.ts";
import { parseBody } from "./body.ts";
import { type Caller, checkReach, checkRule } from "./caller.ts";
import type { Env } from "./env.ts";

export interface AppEnv {
  Bindings: Env;
  Variables: { db: Database };
}

export const ArchiveQuery = z.object({ archive: withDefault(ArchiveName, MAIN_ARCHIVE) });

interface Description<Params, Query, Body, Answer> extends Rule {
  method: "get" | "post" | "delete";
  /** As OpenAPI writes it: `/archives/{name}`. */
  path: string;
  summary: string;
  params?: z.ZodObject & z.ZodType<Params>;
  query?: z.ZodObject & z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** Shown in OpenAPI in place of `body`, where the handler parses part of the body itself. */
  documentedBody?: z.ZodType;
  answer: z.ZodType<Answer>;
  maxBodyBytes?: number;
  /** Set when it may change the lists of archives, snapshots, studies, keys or exclusions, which the live feed announces. */
  changesLists?: true;
  /** Set when the handler reads the body as it arrives. The key cannot be in it. */
  streamed?: true;
  /** Set when the route answers `If-None-Match`. */
  conditional?: true;
}

/** The usual rules of a route that belongs to no one archive. A key that is held to one reaches only what is that archive's. */
export const LOOKING = { method: "get", access: "read", global: "filtered" } as const;
export const CHANGING = { method: "post", access: "admin", global: "filtered", changesLists: true } as const;

interface Call<Params, Query, Body> {
  invocation: Invocation;
  caller: Caller;
  archive: string;
  params: Params;
  query: Query;
  body: Body;
  http: Context<AppEnv>;
}

/** A route that needs a key. One description gives its rule, its validation, its handler's types and its OpenAPI. */
export interface Route extends Description<unknown, unknown, unknown, unknown> {
  maxBodyBytes: number;
  respond(http: Context<AppEnv>, invocation: Invocation, caller: Caller, bodyText: string): Promise<Response>;
}

export function route<Params, Query, Body, Answer>(
  description: Description<Params, Query, Body, Answer>,
  handle: (call: Call<Params, Query, Body>) => Promise<NoInfer<Answer> | Response>,
): Route {
  const parse = <T>(schema: z.ZodType<T> | undefined, input: unknown): T =>
    validate(schema ?? z.custom<T>(), input);
  return {
    maxBodyBytes: LIMITS.bodyBytes,
    ...description,
    async respond(http, invocation, caller, bodyText) {
      checkRule(caller, description);
      const search = http.req.query();
      const { archive } = validate(ArchiveQuery, search);
      if (!description.global) checkReach(caller, archive, "archive");
      const body = parseBody(bodyText);
      const answer = await handle({
        invocation,
        http,
        caller,
        archive,
        params: parse(description.params, http.req.param()),
        query: parse(description.query, search),
        body: parse(description.body, body),
      });
      return answer instanceof Response ? answer : http.body(JSON.stringify(answer), 200, JSON_TYPE);
    },
  };
}

const JSON_TYPE = { "Content-Type": "application/json" };
