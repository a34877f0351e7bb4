import { Hono } from "hono";
import { version } from "../../package.json";
import { LIVE_PATH } from "../protocol/live.ts";
import { SPEC_SCHEMA_FILE, specJsonSchema } from "../protocol/spec.ts";
import { archiveRoutes } from "./features/archive/routes.ts";
import { backupRoutes } from "./features/backups/routes.ts";
import { calibrationRoutes } from "./features/calibration/routes.ts";
import { compareRoutes } from "./features/compare/routes.ts";
import { consolePages } from "./features/console/pages.ts";
import { doctorRoutes } from "./features/doctor/routes.ts";
import { epochRoutes } from "./features/epochs/routes.ts";
import { exclusionRoutes } from "./features/exclusions/routes.ts";
import { findingRoutes } from "./features/findings/routes.ts";
import { fleetRoutes } from "./features/fleet/routes.ts";
import { jobRoutes } from "./features/jobs/routes.ts";
import { keyRoutes } from "./features/keys/routes.ts";
import { ledgerRoutes } from "./features/ledger/routes.ts";
import { announce, announcingAfter } from "./features/live/announce.ts";
import { liveRoutes, openSocket } from "./features/live/routes.ts";
import { progressRoutes } from "./features/progress/routes.ts";
import { questionRoutes } from "./features/questions/routes.ts";
import { resultRoutes } from "./features/results/routes.ts";
import { snapshotRoutes } from "./features/snapshots/routes.ts";
import { studyRoutes } from "./features/studies/routes.ts";
import { workerRoutes } from "./features/workers/routes.ts";
import { withCaller } from "./http/authenticate.ts";
import { readBody } from "./http/body.ts";
import { actorOf } from "./http/caller.ts";
import { envelope, preflight } from "./http/envelope.ts";
import { answerFailure, answerNoRoute } from "./http/failures.ts";
import { openApiDocument } from "./http/openapi.ts";
import type { AppEnv } from "./http/route.ts";
import { newInvocation } from "./store/invocation.ts";

/** In the order of the features. Each may import only those before it, which a test holds. */
export const routes = [
  ...keyRoutes,
  ...archiveRoutes,
  ...ledgerRoutes,
  ...workerRoutes,
  ...calibrationRoutes,
  ...findingRoutes,
  ...questionRoutes,
  ...jobRoutes,
  ...progressRoutes,
  ...resultRoutes,
  ...epochRoutes,
  ...fleetRoutes,
  ...exclusionRoutes,
  ...doctorRoutes,
  ...compareRoutes,
  ...snapshotRoutes,
  ...backupRoutes,
  ...studyRoutes,
  ...liveRoutes,
];

export const app = new Hono<AppEnv>({ strict: false });

// These come before the middleware: they have headers of their own, and a WebSocket's cannot be changed.
app.route("/", consolePages);
app.get(LIVE_PATH, openSocket);

app.use(envelope);
app.options("*", preflight);
app.onError(answerFailure);
app.notFound(answerNoRoute);

app.get("/health", (http) => http.json({ ok: true, version, configured: Boolean(http.env.CONTROL_KEY) }));

app.get(`/${SPEC_SCHEMA_FILE}`, (http) => http.json(specJsonSchema()));

let openApi: object | undefined;
app.get("/openapi.json", (http) => {
  openApi ??= openApiDocument(routes, version);
  return http.json(openApi);
});

for (const route of routes) {
  const path = route.path.replace(/{(\w+)}/g, ":$1");
  app.on(route.method, path, async (http) => {
    const text = route.streamed ? "" : await readBody(http.req.raw, route.maxBodyBytes);
    const { env, executionCtx } = http;
    const response = await withCaller(http, text, (caller) => {
      const invocation = newInvocation(http.var.db, actorOf(caller), announcingAfter(env, executionCtx));
      return route.respond(http, { ...invocation, heldTo: caller.held_to ?? undefined }, caller, text);
    });
    if (route.method !== "get") executionCtx.waitUntil(announce(env, { lists: route.changesLists ?? false }));
    return response;
  });
}
