import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { Api } from "../../client/api.ts";
import { EpochAnswer } from "../../src/core/wire/epochs.ts";

test("a call whose connection was closed is sent again", async () => {
  let requests = 0;
  const server = createServer((request, response) =>
    ++requests === 1 ? request.socket.destroy() : response.end('{"ok": true, "epoch": 3}'),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const api = new Api(`http://127.0.0.1:${server.address().port}`, "key");
  expect([await api.get("/", EpochAnswer), requests]).toEqual([{ ok: true, epoch: 3 }, 2]);
});
