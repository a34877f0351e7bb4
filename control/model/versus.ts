/** Games of two sides. An epoch's opponents are fixed in its spec, so its scores compare, and a job's seed says whom it meets. */
import { ApiError, invalid, quote } from "../protocol/errors.ts";
import type { Meeting, MixBot } from "../protocol/genome.ts";
import type { Spec, SpecChanges } from "../protocol/spec.ts";
import { cellsOf, splitCell } from "./cell.ts";
import { convertGenome, identifiedDefault, identify } from "./genes/genome.ts";
import { admitGenome } from "./genes/posted-genome.ts";
import { itemAt } from "./math/random.ts";
import { sum } from "./math/vector.ts";
import { listed, MOST_NAMED, percentText } from "./wording.ts";

export type Opponent = NonNullable<NonNullable<Spec["versus"]>["opponents"]>[number];
type GivenOpponent = NonNullable<NonNullable<SpecChanges["versus"]>["opponents"]>[number];

/** Whom the bots of a skill meet. */
export function opponentsAt(spec: Spec, skill: string): Opponent[] {
  const given = (spec.versus?.opponents ?? []).filter(
    (each) => each.share > 0 && (each.skill ?? skill) === skill,
  );
  return given.length > 0
    ? given
    : [{ genome: identifiedDefault(spec).genome, share: 1, name: "Default genome" }];
}

/**
 * The seeds 2n and 2n + 1 meet one opponent, from the two seats. The seat is the parity of all of a seed's bits, since a game may
 * take something else from the lowest alone.
 */
export function seatOf(seed: number): 0 | 1 {
  return Math.abs(seed).toString(2).replaceAll("0", "").length % 2 === 0 ? 0 : 1;
}

/** That seed or its neighbour, so that even turns play seat 0 and odd ones seat 1. A game of one side keeps its seed. */
export function seedInTurn({ versus }: Spec, seed: number, turn: number): number {
  return versus && seatOf(seed) !== turn % 2 ? seed ^ 1 : seed;
}

/** The seat from which a genome's runs take turns. Half of all genomes start in each, so odd numbers of runs favour neither. */
export function firstSeatOf(genomeHash: string): 0 | 1 {
  return seatOf(Number.parseInt(genomeHash.slice(0, 4), 16));
}

/** 2^32 over the golden ratio. Its multiples spread as evenly as any sequence can, however many are taken. */
const GOLDEN_STEP = 0x9e3779b9;

/**
 * A game of one side has none. Consecutive seeds meet the opponents in close to their exact shares. Were each pair of seeds to draw
 * its opponent by chance, the two would share that luck, and an interval that takes runs as unrelated would be too narrow.
 */
export function meetingOf(spec: Spec, cell: string, seed: number): Meeting | undefined {
  if (!spec.versus) return undefined;
  const { skill } = splitCell(cell);
  const point = (Math.imul(Math.floor(seed / 2), GOLDEN_STEP) >>> 0) / 2 ** 32;
  const met = itemAt(opponentsAt(spec, skill), ({ share }) => share, point);
  const [genome, role] = [met?.genome ?? identifiedDefault(spec).genome, met?.role ?? spec.roles[0] ?? ""];
  return { opponent: { genome, role, skill }, seat: seatOf(seed) };
}

export const ONLY_LEASED =
  "This archive is for a game of two sides, in which only a leased job has the right opponent and seat.";

/** A device that is refused with any other code than `stale_build` goes on to pick its own runs. */
export function checkPlaysVersus({ versus }: Spec, saysSo?: boolean): void {
  if (!versus || saysSo) return;
  const message = `${ONLY_LEASED} A claim must say "versus": true, and its game must play those two. The classic picker, the Godot 3 add-on and older clients cannot learn in it.`;
  throw new ApiError("stale_build", message, { field: "versus" });
}

/**
 * Checks the opponents that a caller gave, and fits their genomes to the spec. Those that were `held` already are carried over as
 * elites are: one whose skill has gone is left out, and one whose role has gone stays without it.
 */
export function admitVersus(spec: Spec, opponents: GivenOpponent[], held: Opponent[]): Spec["versus"] {
  if (opponents.length > 0 && opponents.every(({ share }) => share === 0))
    throw invalid("spec.versus.opponents", "must have a share above 0");
  const heldByText = new Map(held.map((opponent) => [JSON.stringify(opponent), opponent]));
  const admitted = opponents.flatMap((given, index) => {
    const field = `spec.versus.opponents.${index}`;
    const known = heldByText.get(JSON.stringify(given));
    const opponent = { ...given };
    for (const part of ["role", "skill"] as const) {
      const [name, names] = [given[part], spec[`${part}s`]];
      if (name === undefined || names.includes(name)) continue;
      if (!known)
        throw invalid(`${field}.${part}`, `must be one of ${names.join(", ")} (got ${quote(name)})`);
      if (part === "skill") return [];
      delete opponent.role;
    }
    const { genome } = known ?? admitGenome(spec, given.genome, `${field}.genome`);
    return { ...opponent, genome: convertGenome(spec, genome) };
  });
  return admitted.some(({ share }) => share > 0) ? { opponents: admitted } : {};
}

/** The opponents as a game ships them. Each skill's shares add up to 1. */
export function mixOf(spec: Spec, skills = spec.skills): MixBot[] {
  return (spec.versus ? skills : []).flatMap((skill) => {
    const opponents = opponentsAt(spec, skill);
    const total = sum(opponents.map(({ share }) => share));
    return opponents.map(({ name, genome, share, role }, index) => ({
      ...{ name: name ?? `Opponent ${index + 1}`, skill, genome, share: share / total },
      ...(role !== undefined && { role }),
    }));
  });
}

/** The cells whose bots meet other opponents under `b` than under `a`, so that their scores do not compare. */
export function cellsMeetingOthers(a: Spec, b: Spec): string[] {
  const met = (spec: Spec, skill: string): string =>
    mixOf(spec, [skill])
      .map(({ genome, share, role = spec.roles[0] }) =>
        [identify(convertGenome(b, genome)).hash, share.toFixed(9), role].join(),
      )
      .sort()
      .join();
  const skills = b.skills.filter((skill) => a.skills.includes(skill) && met(a, skill) !== met(b, skill));
  return cellsOf(b).filter((cell) => skills.includes(splitCell(cell).skill));
}

/** As "Rush (60%) and Turtle (40%)". Where skills meet different opponents, each skill has its own list. */
export function opponentsText(spec: Spec): string {
  const lists = spec.skills.map((skill) => {
    const mix = mixOf(spec, [skill]).sort((a, b) => b.share - a.share);
    const names = mix.map(({ name, share }) => (mix.length > 1 ? `${name} (${percentText(share)})` : name));
    return listed(names, MOST_NAMED);
  });
  if (new Set(lists).size === 1) return lists[0] ?? "";
  return lists.map((list, index) => `${list} at ${spec.skills[index]}`).join("; ");
}

/** Follows the words for a run, and is empty in a game of one side. */
export function meetingText({ opponent, seat }: Partial<Meeting>): string {
  return opponent ? `, in seat ${seat} against genome ${identify(opponent.genome).hash}` : "";
}

/** For whatever asks which of two bots is ahead. */
export function checkVersus(archive: string, spec: Spec): void {
  checkTwoSides(archive, spec);
  if (spec.objective.goal === "target")
    throw new ApiError(
      "invalid",
      'These bots aim for a target, so none beats another by scoring more. Give the objective a "goal" of "max" or "min".',
    );
}

export function checkTwoSides(archive: string, { versus }: Spec): void {
  if (!versus)
    throw new ApiError(
      "invalid",
      `${archive} is of a game of one side. Add "versus": {} to its spec, and have the game play each job's \`opponent\` from its \`seat\`.`,
    );
}
