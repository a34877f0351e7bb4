// Cloudflare's allowances and prices in US dollars, from developers.cloudflare.com/workers/platform/pricing/.
import { sum } from "../../model/math/vector.ts";
import { RUNS_A_DAY, type Usage } from "./ways.ts";

const MILLION = 1e6;
const FREE_A_DAY = { requests: 100_000, read: 5 * MILLION, written: 100_000 };
const SUBSCRIPTION = 5;

function beyond(included: number, used: number, price: number): number {
  return Math.max(0, used - included) * price;
}

/** Without storage, which depends on the month. */
function dollarsAMonth(usage: Usage): number {
  const millions = (perRun: number): number => (30 * RUNS_A_DAY * perRun) / MILLION;
  return sum([
    SUBSCRIPTION,
    beyond(10, millions(usage.requests), 0.3),
    beyond(1, millions(usage.announcements), 0.15),
    beyond(30, millions(usage.cpuMs), 0.02),
    beyond(25_000, millions(usage.read), 0.001),
    beyond(50, millions(usage.written), 1),
  ]);
}

const whole = (value: number): string => Math.round(value).toLocaleString("en");
const rough = (value: number): string => whole(Number(value.toPrecision(2)));

/** The rows of the printed table, of which docs/operating.md quotes some. */
export const FIGURES: Record<string, (usage: Usage) => string> = {
  "requests a run": ({ requests }) => requests.toFixed(2),
  "Durable Object requests a run, at most": ({ announcements }) => announcements.toFixed(2),
  "rows read a run": ({ read }) => whole(read),
  "rows written a run": ({ written }) => written.toFixed(1),
  "bytes stored a run": ({ bytes }) => whole(bytes),
  "Free: the most runs a day": ({ requests, read, written }) =>
    rough(Math.min(FREE_A_DAY.requests / requests, FREE_A_DAY.read / read, FREE_A_DAY.written / written)),
  "Paid: 100,000 runs a day, a month": (usage) => `$${dollarsAMonth(usage).toFixed(2)}`,
};
