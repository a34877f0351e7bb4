/** Games of two sides. An epoch's opponents are fixed in its spec, so its scores compare, and a job's seed says whom it meets. */
import { ApiError, invalid, quote } from "../protocol/errors.ts";
import type { Meeting } from "../protocol/genome.ts";
import type { Spec, SpecChanges } from "../protocol/spec.ts";
import { splitCell } from "./cell.ts";
import { convertGenome, identifiedDefault } from "./genes/genome.ts";
import { admitGenome } from "./genes/posted-genome.ts";
import { seededRandom } from "./math/random.ts";

export type Opponent = NonNullable<NonNullable<Spec["versus"]>["opponents"]>[number];

/** Whom the bots of a skill meet. */
export function opponentsAt(spec: Spec, skill: string): Opponent[] {
  const given = (spec.versus?.opponents ?? []).filter(
    (each) => each.share > 0 && (each.skill ?? skill) === skill,
  );
  return given.length > 0 ? given : [{ genome: identifiedDefault(spec).genome, share: 1 }];
}

/**
 * The seeds 2n and 2n + 1 meet one opponent, from the two seats. The seat is the parity of all of a seed's bits, since a game may
 * take something else from the lowest alone.
 */
export function seatOf(seed: number): 0 | 1 {
  return Math.abs(seed).toString(2).replaceAll("0", "").length % 2 === 0 ? 0 : 1;
}

/** A game of one side has none. */
export function meetingOf(spec: Spec, cell: string, seed: number): Meeting | undefined {
  if (!spec.versus) return undefined;
  const { skill } = splitCell(cell);
  const random = seededRandom("opponent", Math.floor(seed / 2));
  const { genome, role = spec.roles[0] ?? "" } = random.weighted(
    opponentsAt(spec, skill),
    ({ share }) => share,
  );
  return { opponent: { genome, role, skill }, seat: seatOf(seed) };
}

/**
 * A run that met anyone but its job's opponent would spoil the scores. The code is the one on which every client stops learning,
 * where after others it would pick its own runs.
 */
export function checkPlaysVersus({ versus }: Spec, saysSo?: boolean): void {
  if (!versus || saysSo) return;
  const message = `This archive is for a game of two sides, so a claim must say "versus": true and play each job's opponent and seat. The classic picker, the Godot 3 add-on and older clients cannot learn in it.`;
  throw new ApiError("stale_build", message, { field: "versus" });
}

/** Checks the opponents that a caller gave, and fits their genomes to the spec. */
export function admitVersus(
  spec: Spec,
  { opponents = [] }: NonNullable<SpecChanges["versus"]>,
): Spec["versus"] {
  if (opponents.length === 0) return {};
  if (opponents.every(({ share }) => share === 0))
    throw invalid("spec.versus.opponents", "must have a share above 0");
  return {
    opponents: opponents.map((given, index) => {
      const field = `spec.versus.opponents.${index}`;
      for (const part of ["role", "skill"] as const) {
        const [name, known] = [given[part], spec[`${part}s`]];
        if (name !== undefined && !known.includes(name))
          throw invalid(`${field}.${part}`, `must be one of ${known.join(", ")} (got ${quote(name)})`);
      }
      return {
        ...given,
        genome: convertGenome(spec, admitGenome(spec, given.genome, `${field}.genome`).genome),
      };
    }),
  };
}

/** For whatever asks which of two bots is ahead. */
export function checkVersus(archive: string, { versus, objective }: Spec): void {
  if (!versus)
    throw new ApiError(
      "invalid",
      `${archive} is of a game of one side. Add "versus": {} to its spec, and have the game play each job's \`opponent\` from its \`seat\`.`,
    );
  if (objective.goal === "target")
    throw new ApiError(
      "invalid",
      'These bots aim for a target, so none beats another by scoring more. Give the objective a "goal" of "max" or "min".',
    );
}
