import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import { sum } from "./vector.ts";

export interface Random {
  /** From 0 up to, but not including, 1. */
  uniform(): number;
  between(low: number, high: number): number;
  /** A whole number from 0 to `count` − 1. */
  below(count: number): number;
  chance(probability: number): boolean;
  /** Standard normal. It uses `Math.log` and `Math.cos`, whose last bit may differ between engines. */
  gaussian(): number;
  pick<T>(items: readonly T[]): T;
  /** One item, with odds in proportion to its weight. */
  weighted<T>(items: readonly T[], weightOf: (item: T) => number): T;
  /** `count` different items, or all of them when there are fewer. */
  sample<T>(items: readonly T[], count: number): T[];
}

/** The item on which a point from 0 to 1 falls, where each takes up a length in proportion to its weight. */
export function itemAt<T>(items: readonly T[], weightOf: (item: T) => number, point: number): T | undefined {
  const weights = items.map(weightOf);
  let left = point * sum(weights);
  return items.find((_, at) => {
    left -= weights[at] ?? 0;
    return left < 0;
  });
}

/** Seeds are hashed, so that neighbouring ones, and named streams of one, are unrelated. */
export function seededRandom(...seed: (string | number)[]): Random {
  const digest = new DataView(sha256(utf8ToBytes(seed.join("/"))).buffer);
  const generator = xoroshiro128plusFromState([0, 4, 8, 12].map((offset) => digest.getInt32(offset)));
  const uniform = (): number => uniformFloat64(generator);
  const below = (count: number): number => Math.floor(uniform() * count);
  return {
    uniform,
    below,
    between: (low, high) => low + (high - low) * uniform(),
    chance: (probability) => uniform() < probability,
    gaussian: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
    pick(items) {
      const item = items[below(items.length)];
      if (item === undefined) throw new RangeError("cannot pick from an empty list");
      return item;
    },
    weighted(items, weightOf) {
      return itemAt(items, weightOf, uniform()) ?? this.pick(items);
    },
    sample(items, count) {
      const left = [...items];
      return items.slice(0, count).flatMap(() => left.splice(below(left.length), 1));
    },
  };
}
