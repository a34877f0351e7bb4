// What the package exports in Node and in a browser alike.
export { ApiError, type ErrorCode } from "../src/core/errors.ts";
export { rolePlayed } from "../src/core/role-played.ts";
export type { Order, RunOutcome } from "../src/core/wire/evaluator.ts";
export type { Genome } from "../src/core/wire/genome.ts";
export type { Candidate, Elite } from "../src/core/wire/personas.ts";
export type { ResultAnswer } from "../src/core/wire/results.ts";
export type { Spec, SpecChanges } from "../src/core/wire/spec.ts";
export type { ArchiveView } from "./archive-view.ts";
export type { Bundle } from "./bundle.ts";
export type { PersonaClient } from "./client.ts";
export type { ClientOptions } from "./options.ts";
export type { Run, Verdict } from "./run.ts";
export { memoryStore, type Store } from "./store.ts";
