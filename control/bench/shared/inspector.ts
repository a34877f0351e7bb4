import { on, once } from "node:events";
import WebSocket from "ws";
import type { LocalWorker } from "../../cli/server/local-worker.ts";

interface Inspector {
  call<Result>(method: string, params?: object): Promise<Result>;
  close(): void;
}

/** V8's inspector inside workerd. The Worker must have been served with an `inspectorPort`. */
export async function inspectorOf(worker: LocalWorker): Promise<Inspector> {
  const socket = new WebSocket(new URL("/core:user:", await worker.inspectorUrl()), {
    origin: "http://localhost",
  });
  await once(socket, "open");
  let calls = 0;
  return {
    async call(method, params = {}) {
      const id = ++calls;
      socket.send(JSON.stringify({ id, method, params }));
      for await (const [data] of on(socket, "message")) {
        const message = JSON.parse(String(data));
        if (message.id === id) return message.result;
      }
    },
    close: () => socket.close(),
  };
}
