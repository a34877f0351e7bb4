/** Kuhn poker (Kuhn, 1950): three cards, one each, an ante of 1 and one bet of 1. The first seat is worth −1/18. */
import { seededRandom } from "../../model/math/random.ts";
import { sum } from "../../model/math/vector.ts";
import type { Genome, Meeting } from "../../protocol/genome.ts";
import { specOf } from "../search/tasks/spec.ts";

/** For each seat, a bot's genes are its chances to bet and to call with each card. */
const namesAt = (seat: number): string[] =>
  ["bet", "call"].flatMap((move) => [..."JQK"].map((card) => `${move}${seat}${card}`));
const chancesOf = ({ genes }: Genome, seat: number): number[] =>
  namesAt(seat).map((name) => Number(genes[name]));

export const KUHN = specOf({
  genes: Object.fromEntries([0, 1].flatMap(namesAt).map((name) => [name, { min: 0, max: 1, default: 0.5 }])),
  objective: { label: "chips", unit: "", min: -2, max: 2 },
  versus: {},
});

const DEALS = [0, 1, 2].flatMap((first) =>
  [0, 1, 2].flatMap((second) => (first === second ? [] : [[first, second]])),
);

/** What the first seat wins in a deal. With chances of 0 and 1 it is one hand's result, and else their mean. */
function firstSeatWins(first: number[], second: number[], [mine = 0, theirs = 0]: number[]): number {
  const [bets = 0, calls = 0, raises = 0, answers = 0] = [
    first[mine],
    first[3 + mine],
    second[theirs],
    second[3 + theirs],
  ];
  const shown = Math.sign(mine - theirs);
  const afterCheck = (1 - raises) * shown + raises * (calls * 2 * shown - (1 - calls));
  return bets * (answers * 2 * shown + (1 - answers)) + (1 - bets) * afterCheck;
}

export function playKuhn(genome: Genome, { opponent, seat }: Meeting, seed: number): number {
  const random = seededRandom(seed);
  const seated = seat === 0 ? [genome, opponent.genome] : [opponent.genome, genome];
  const [first = [], second = []] = seated.map((bot, at) =>
    chancesOf(bot, at).map((chance) => Number(random.chance(chance))),
  );
  return (seat === 0 ? 1 : -1) * firstSeatWins(first, second, random.pick(DEALS));
}

/** What the best reply wins in a hand against this mix, over both seats. It is 0 for an equilibrium. */
export function exploitabilityOf(mix: { genome: Genome; share: number }[]): number {
  const replies = Array.from({ length: 64 }, (_, bits) => [0, 1, 2, 3, 4, 5].map((bit) => (bits >> bit) & 1));
  const bestAt = (seat: number): number => {
    const against = (reply: number[], other: number[]): number =>
      sum(
        DEALS.map((deal) =>
          seat === 0 ? firstSeatWins(reply, other, deal) : -firstSeatWins(other, reply, deal),
        ),
      ) / DEALS.length;
    return Math.max(
      ...replies.map((reply) =>
        sum(mix.map(({ genome, share }) => share * against(reply, chancesOf(genome, 1 - seat)))),
      ),
    );
  };
  return (bestAt(0) + bestAt(1)) / 2;
}
