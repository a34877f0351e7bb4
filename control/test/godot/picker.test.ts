import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { cellsOf } from "../../model/cell.ts";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { buildGenome, identify } from "../../model/genes/genome.ts";
import { seededRandom } from "../../model/math/random.ts";
import { rolePlayed } from "../../model/role-played.ts";
import { classicPick } from "../../search/classic/classic-picker.ts";
import { godotTest as test } from "../programs.ts";
import { newGame } from "./game.ts";

const SPECS = [
  DEFAULT_SPEC,
  {
    ...DEFAULT_SPEC,
    weapons: [],
    genes: { only: { min: 0.0004, max: 0.0026, default: 0.001, role: "tank" } },
  },
  {
    ...DEFAULT_SPEC,
    roles: ["a"],
    weapons: ["w"],
    genes: { vast: { min: -1e9, max: 123456789.123, default: 0 } },
  },
];
const TUNINGS = [
  {},
  { mutateShare: 2, step: 3 },
  { mutateShare: -1, candidateShare: 0.5 },
  { mutateShare: 0.5, candidateShare: 9, crossoverChance: 1 },
  { mutateShare: 1, step: 0, roleStep: 0 },
  { pins: false, roleStep: 0.9 },
];

const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

function viewOf(spec, random) {
  const entry = (cell) => {
    const { genome, hash } = identify(buildGenome(spec, (gene) => gene.decode([random.uniform()])));
    const lineage = { parent_id: random.pick([null, "parent"]), generation: random.below(9) };
    return { cell, genome, genome_hash: hash, samples: 4 + random.below(2), ...lineage };
  };
  const some = (count) => random.sample(cellsOf(spec), count).map(entry);
  const pinned = random.chance(0.1) ? some(1)[0] : null;
  return { spec, elites: some(random.pick([0, 1, 3, 12])), candidates: some(random.below(3)), pinned };
}

test("given the same draws, the picker picks exactly what the TypeScript one does", async () => {
  const random = seededRandom("views");
  const cases = Array.from({ length: 360 }, (_, seed) => {
    const [view, tuning] = [viewOf(random.pick(SPECS), random), random.pick(TUNINGS)];
    const draws = Array.from({ length: 150 }, seededRandom(seed).uniform);
    const expected = classicPick(view.spec, view, seededRandom(seed), { pins: true, ...tuning });
    const options = Object.entries(tuning).map(([name, value]) => [snakeCase(name), value]);
    return { view, tuning: Object.fromEntries(options), draws, expected };
  });
  const game = newGame({ enabled: false });
  game.write("scripted_dice.gd", readFileSync(join(import.meta.dirname, "scripted_dice.gd"), "utf8"));
  const { picks } = await game.play(
    `
    var picker = load("res://addons/persona_control/picker.gd")
    var dice = load("res://scripted_dice.gd").new()
    var picks = []
    for each in input.cases:
      dice.draws = each.draws
      picks.append(picker.pick(each.view, dice, each.tuning))
    report("picks", picks)`,
    { input: { cases } },
  );
  expect(new Set(picks.map(({ job }) => job))).toEqual(new Set(["mutate", "candidate", "elite", "pinned"]));
  expect(picks).toEqual(cases.map(({ expected }) => expected));
});

test("the client's own dice are uniform, and differ between devices", async () => {
  const { tenths, firsts } = await newGame({ enabled: false }).play(`
    var Dice = load("res://addons/persona_control/dice.gd")
    var tenths = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    var firsts = {}
    for _device in 5000:
      var dice = Dice.new()
      tenths[dice.below(10)] += 1
      firsts[dice.below(Dice.SEED_RANGE)] = true
    report("tenths", tenths)
    report("firsts", firsts.size())`);
  // Seven standard deviations.
  for (const count of tenths) expect(Math.abs(count - 500)).toBeLessThan(150);
  expect(firsts).toBeGreaterThan(4990);
});

test("the role played is the one that the TypeScript rule gives, ties included", async () => {
  const random = seededRandom("cards");
  const { roles } = DEFAULT_SPEC;
  const counts = (scale) =>
    Object.fromEntries(
      random.sample([...roles, "other"], random.below(6)).map((role) => [role, scale + random.below(3)]),
    );
  const cases = Array.from({ length: 1000 }, () => {
    const scale = random.pick([0, 0, 20_000_000]);
    return [roles, random.pick(roles), counts(scale), counts(scale)];
  });
  const { played } = await newGame({ enabled: false }).play(
    `
    var rule = load("res://addons/persona_control/role_played.gd")
    var played = []
    for each in input.cases:
      played.append(rule.among(each[0], each[1], each[2], each[3]))
    report("played", played)`,
    { input: { cases } },
  );
  expect(played).toEqual(cases.map((each) => rolePlayed(...each)));
});
