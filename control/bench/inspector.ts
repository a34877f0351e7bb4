import { on, once } from "node:events";
import WebSocket from "ws";
import type { LocalWorker } from "../cli/local-worker.ts";
import { sum } from "../src/core/vector.ts";

export interface Inspector {
  call<Result>(method: string, params?: object): Promise<Result>;
  /** What a heap snapshot finds reachable. Local workerd has no memory limit, so its heap is mostly garbage. */
  liveBytes(): Promise<number>;
  close(): void;
}

/** V8's inspector inside workerd. The Worker must have been served with `inspect`. */
export async function inspectorOf(worker: LocalWorker): Promise<Inspector> {
  const socket = new WebSocket(new URL("/core:user:", await worker.inspectorUrl()), {
    origin: "http://localhost",
  });
  await once(socket, "open");
  let calls = 0;
  const call = async <Result>(
    method: string,
    params = {},
    onChunk?: (chunk: string) => void,
  ): Promise<Result> => {
    const id = ++calls;
    socket.send(JSON.stringify({ id, method, params }));
    for await (const [data] of on(socket, "message")) {
      const message = JSON.parse(String(data));
      if (message.id === id) return message.result;
      if (message.params?.chunk) onChunk?.(message.params.chunk);
    }
    throw new Error("The inspector closed.");
  };
  return {
    call,
    async liveBytes() {
      const chunks: string[] = [];
      await call("HeapProfiler.takeHeapSnapshot", {}, (chunk) => chunks.push(chunk));
      const { snapshot, nodes }: HeapSnapshot = JSON.parse(chunks.join(""));
      const fields = snapshot.meta.node_fields;
      return sum(nodes.filter((_, index) => fields[index % fields.length] === "self_size"));
    },
    close: () => socket.close(),
  };
}

interface HeapSnapshot {
  snapshot: { meta: { node_fields: string[] } };
  nodes: number[];
}
