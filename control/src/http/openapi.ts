import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import { z } from "zod";
import { Failure } from "../core/errors.ts";
import { answer } from "../core/wire/fields.ts";
import { ArchiveQuery, type Route } from "./route.ts";

function json(description: string, schema: z.ZodType) {
  return { description, content: { "application/json": { schema } } };
}

function describe(route: Route): RouteConfig {
  const { method, path, summary, params } = route;
  const body = route.documentedBody ?? route.body;
  return {
    method,
    path,
    summary,
    security: [{ bearer: [] }, { query: [] }],
    request: {
      params,
      query: z.object({ ...(route.global ? {} : ArchiveQuery.shape), ...route.query?.shape }),
      body: body && json("JSON, whatever Content-Type says", body),
    },
    responses: {
      200: json("Success", route.answer),
      ...(route.conditional && { 304: { description: "Unchanged since the ETag in If-None-Match" } }),
      default: json("Failure", Failure),
    },
  };
}

export function openApiDocument(routes: Route[], version: string): object {
  const api = new OpenAPIHono();
  const registry = api.openAPIRegistry;
  registry.registerComponent("securitySchemes", "bearer", { type: "http", scheme: "bearer" });
  registry.registerComponent("securitySchemes", "query", { type: "apiKey", in: "query", name: "key" });
  for (const route of routes) registry.registerPath(describe(route));
  registry.registerPath({
    method: "get",
    path: "/health",
    summary: "Whether the Worker is up",
    responses: { 200: json("Success", answer({ version: z.string(), configured: z.boolean() })) },
  });
  registry.registerPath({
    method: "get",
    path: "/openapi.json",
    summary: "This document",
    responses: { 200: json("OpenAPI 3.1", z.looseObject({})) },
  });
  return api.getOpenAPI31Document({ openapi: "3.1.0", info: { title: "Persona Control", version } });
}
