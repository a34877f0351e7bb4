import type { Spec } from "../protocol/spec.ts";
import { differences, differenceText } from "./differences.ts";
import { opponentsText } from "./versus.ts";
import { counted } from "./wording.ts";

/** What a new spec changes, in sentences. What it removes comes first, since that is what can be lost. */
export function describeSpecChanges(before: Spec, after: Spec): string[] {
  const onlyIn = (verb: string, a: Spec, b: Spec): string[] =>
    Object.entries(NAMES_IN).flatMap(([noun, namesIn]) => {
      const names = namesIn(a).filter((name) => !namesIn(b).includes(name));
      return names.length > 0 ? `${verb} ${counted(names.length, noun)}: ${names.join(", ")}` : [];
    });
  // Genes and lists that have gained or lost names have their own lines, so only the names in both specs are compared.
  const shared = (own: Spec, other: Spec): object => {
    const { roles, skills, finders, weapons, genes, measures = {}, versus, ...rest } = own;
    const kept = (names: string[], others: string[]): string =>
      names.filter((name) => others.includes(name)).join(", ");
    return {
      ...rest,
      genes: inBoth(genes, other.genes),
      measures: inBoth(measures, other.measures),
      roles: kept(roles, other.roles),
      skills: kept(skills, other.skills),
      finders: kept(finders, other.finders),
      weapons: kept(weapons, other.weapons),
    };
  };
  return [
    ...onlyIn("removes", before, after),
    ...onlyIn("adds", after, before),
    ...differences(shared(before, after), shared(after, before)).map(differenceText),
    ...(differences(before.versus, after.versus).length > 0 ? [versusChange(before, after)] : []),
  ];
}

function versusChange(...specs: Spec[]): string {
  const [before, after] = specs.map((spec) => (spec.versus ? opponentsText(spec) : "none (one side)"));
  return before === after
    ? "opponents: their genomes, roles or shares change"
    : `opponents: ${before} → ${after}`;
}

/** It leaves out what the Worker works out, or applying an unchanged file to an older epoch would end that epoch. */
function inBoth(own: Record<string, object>, others = {}): object {
  const derived = { origin: undefined, exact_edges: undefined };
  return Object.fromEntries(
    Object.entries(own).flatMap(([name, fields]) =>
      Object.hasOwn(others, name) ? [[name, { ...fields, ...derived }]] : [],
    ),
  );
}

const NAMES_IN: Record<string, (spec: Spec) => string[]> = {
  gene: ({ genes }) => Object.keys(genes),
  measure: ({ measures = {} }) => Object.keys(measures),
  weapon: ({ weapons }) => weapons,
  role: ({ roles }) => roles,
  skill: ({ skills }) => skills,
  finder: ({ finders }) => finders,
};
