// What the package exports in Node and in a browser alike.

export { rolePlayed } from "../model/role-played.ts";
export { ApiError, type ErrorCode } from "../protocol/errors.ts";
export type { Order, RunOutcome } from "../protocol/evaluator.ts";
export type { Genome } from "../protocol/genome.ts";
export type { Candidate, Elite } from "../protocol/personas.ts";
export type { ResultAnswer } from "../protocol/results.ts";
export type { Spec, SpecChanges } from "../protocol/spec.ts";
export type { ArchiveView } from "./archive-view.ts";
export type { Bundle } from "./bundle.ts";
export type { PersonaClient } from "./client.ts";
export type { ClientOptions } from "./options.ts";
export type { Run, Verdict } from "./run.ts";
export { memoryStore, type Store } from "./store.ts";
