import { CompareQuery, Comparison } from "../../../protocol/compare.ts";
import { checkReach } from "../../http/caller.ts";
import { route } from "../../http/route.ts";
import { compareArchives } from "./compare.ts";

export const compareRoutes = [
  route(
    {
      method: "get",
      path: "/compare",
      summary: "Compare two archives",
      access: "read",
      global: "filtered",
      query: CompareQuery,
      answer: Comparison,
    },
    ({ invocation, caller, query: { a, b } }) => {
      checkReach(caller, a, "a");
      checkReach(caller, b, "b");
      return compareArchives(invocation, a, b);
    },
  ),
];
