import type { Api } from "../../client/api.ts";
import { CHECK, LIVE_PATH, PING, TicketAnswer } from "../../protocol/live.ts";

/** A connection that leaves one ping unanswered until the next is dead, whatever the browser says. */
const PING_MS = 10_000;
const PINGS_PER_CHECK = 3;

/** Hands over the feed's messages, pongs too, until the connection ends or `stop` is aborted. */
export async function listen(api: Api, stop: AbortSignal, onMessage: (text: string) => void): Promise<void> {
  const { ticket } = await api.post("/personas/ticket", {}, TicketAnswer);
  if (stop.aborted) return;
  const socket = new WebSocket(`${api.url.replace(/^http/, "ws")}${LIVE_PATH}?ticket=${ticket}`);
  const ended = new AbortController();
  const end = (): void => ended.abort();
  const { signal } = ended;
  let [pings, isOwed] = [0, false];

  const pinging = setInterval(() => {
    if (isOwed || socket.readyState !== WebSocket.OPEN) return end();
    isOwed = true;
    socket.send(PING);
    if (++pings % PINGS_PER_CHECK === 0) socket.send(CHECK);
  }, PING_MS);
  const receive = ({ data }: MessageEvent<string>): void => {
    isOwed = false;
    onMessage(data);
  };
  socket.addEventListener("message", receive, { signal });
  socket.addEventListener("close", end, { signal });
  stop.addEventListener("abort", end, { signal });
  addEventListener("offline", end, { signal });

  await new Promise((resolve) => signal.addEventListener("abort", resolve));
  clearInterval(pinging);
  socket.close();
}
