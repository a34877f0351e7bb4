// What a run leaves in D1. The table in docs/operating.md is part of what it prints.
import { LIMITS } from "../protocol/limits.ts";
import { footprintOf, SPECS } from "./cost/lifetime.ts";
import { printTable } from "./shared/table.ts";

const rows = [];
for (const [name, metrics] of [
  ["the default spec", 0],
  ["256 cells, 128 genes", 0],
  ["256 cells, 128 genes", LIMITS.metrics],
] as const) {
  const [inD1, withBucket] = [
    await footprintOf(SPECS[name], metrics, false),
    await footprintOf(SPECS[name], metrics, true),
  ];
  rows.push([
    name,
    metrics,
    ...[inD1.current, inD1.pruned, withBucket.current, withBucket.pruned].map(Math.round),
  ]);
}
printTable(
  ["spec", "metrics", "current epoch", "pruned", "current, with a bucket", "pruned, with a bucket"],
  rows,
);
