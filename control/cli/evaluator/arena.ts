import { DEFAULT_SPEC } from "../../src/core/default-spec.ts";
import { ApiError, quote } from "../../src/core/errors.ts";
import type { Spec } from "../../src/core/wire/spec.ts";
import { packagePath } from "../package-path.ts";
import { shellWord } from "./game-process.ts";

/** The bundled game is an evaluator like any other. */
export const ARENA_COMMAND = [process.execPath, packagePath("dist/bin/arena-evaluator.js")]
  .map(shellWord)
  .join(" ");

/** Refuses a spec that names anything that the arena lacks. */
export function checkIsArena(spec: Spec): void {
  const namesIn = ({ roles, skills, genes, weapons }: Spec): [kind: string, name: string][] =>
    Object.entries({ role: roles, skill: skills, gene: Object.keys(genes), weapon: weapons }).flatMap(
      ([kind, names]) => names.map((name): [string, string] => [kind, name]),
    );
  const known = new Set(namesIn(DEFAULT_SPEC).map(String));
  const [kind, name] = namesIn(spec).find((entry) => !known.has(String(entry))) ?? [];
  if (kind === undefined) return;
  const why = `the arena has no ${kind} ${quote(name)}`;
  throw new ApiError(
    "conflict",
    `This archive's spec is another game's: ${why}. Give that game's --evaluator.`,
  );
}
