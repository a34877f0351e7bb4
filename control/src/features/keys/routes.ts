import * as z from "zod";
import { KeyAnswer, KeyRequest, KeysAnswer, NewKeyAnswer, SelfAnswer } from "../../../protocol/keys.ts";
import { checkReach } from "../../http/caller.ts";
import { route } from "../../http/route.ts";
import { createKey, listKeys, revokeKey } from "./store.ts";

const managing = { access: "admin", global: "filtered" } as const;

export const keyRoutes = [
  route(
    {
      ...managing,
      method: "post",
      path: "/keys",
      summary: "Create a key, which is shown once",
      body: KeyRequest,
      answer: NewKeyAnswer,
      changesLists: true,
    },
    async ({ invocation, caller, body, http }) => {
      checkReach(caller, body.archive, "archive");
      http.header("Cache-Control", "no-store");
      return { ok: true, ...(await createKey(invocation, body)) };
    },
  ),
  route(
    { ...managing, method: "get", path: "/keys", summary: "List the keys", answer: KeysAnswer },
    async ({ invocation }) => ({ ok: true, keys: await listKeys(invocation) }),
  ),
  route(
    {
      method: "get",
      path: "/keys/self",
      summary: "What the request's own key may do",
      access: "any",
      global: "filtered",
      answer: SelfAnswer,
    },
    async ({ caller: { id, name, scope, archive } }) => ({ ok: true, id, name, scope, archive }),
  ),
  route(
    {
      ...managing,
      method: "delete",
      path: "/keys/{id}",
      summary: "Revoke a key, at once and for good",
      params: z.object({ id: z.string() }),
      answer: KeyAnswer,
      changesLists: true,
    },
    async ({ invocation, params }) => ({ ok: true, ...(await revokeKey(invocation, params.id)) }),
  ),
];
