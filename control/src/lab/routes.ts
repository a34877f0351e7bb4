import { CompareQuery, Comparison } from "../core/wire/compare.ts";
import { route } from "../http/route.ts";
import { compareArchives } from "./compare.ts";
import { snapshotRoutes } from "./snapshots/routes.ts";
import { studyRoutes } from "./studies/routes.ts";

export const labRoutes = [
  ...snapshotRoutes,
  ...studyRoutes,
  route(
    {
      method: "get",
      path: "/compare",
      summary: "Compare two archives",
      query: CompareQuery,
      answer: Comparison,
      global: true,
    },
    ({ act, query }) => compareArchives(act, query.a, query.b),
  ),
];
