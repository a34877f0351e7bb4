/** The smallest patch that should meet the goals, by what the runs so far say of the knobs. */
import type { Random } from "../../model/math/random.ts";
import { quantile, sum } from "../../model/math/vector.ts";
import { type Block, readingsOf } from "./blocks.ts";
import { type Dial, distance, type Notch, notchNear, type Setting, settingOf } from "./dials.ts";
import { allowedGap, type Goal } from "./goals.ts";
import { fitSurface, type Surface, type Term, termsOf } from "./surface.ts";

export interface Forecast {
  goal: Goal;
  surface: Surface;
  tolerance: number;
  /** The places of the dials that are shown to move its figures. */
  movers: number[];
}

/** In standard errors: how far two values of a dial must set some figure apart. */
const SHOWN = 2.8;

export type Model = ReturnType<typeof modelOf>;

/** A block that lies `reach` from the centre counts half, since no sum of a few terms is right everywhere. */
export function modelOf(dials: Dial[], goals: Goal[], blocks: Block[], centre: Setting, reach: number) {
  const settings = blocks.map(({ knobs }) => settingOf(dials, knobs));
  const brief = termsOf(dials, [...dials.keys()], settings, centre, true);
  const gapsOn = (places: number[]): number[] =>
    settings.map((setting) => Math.hypot(...places.map((at) => distance(setting[at], centre[at]))));
  const surfaceOf = ({ figures }: Goal, terms: Term[], places: number[]): Surface =>
    fitSurface(terms, {
      settings,
      weights: gapsOn(places).map((gap) => 1 / (1 + (gap / reach) ** 2)),
      values: figures.map((figure) => readingsOf(figure, blocks)),
      isWin: figures.some(({ isWin }) => isWin),
    });
  const evidence = goals.map((goal) => {
    const rough = surfaceOf(goal, brief, []);
    return dials.map(({ notches }, place) => {
      const tried = notches.filter(({ digits }) => digits === 0).map((notch) => centre.with(place, notch));
      return Math.max(
        ...tried.flatMap((to, at) => tried.slice(0, at).map((from) => rough.evidence(from, to))),
      );
    });
  });
  const strongest = (place: number): number => Math.max(...evidence.map((own) => own[place] ?? 0));
  const known = [...dials.keys()]
    .filter((at) => strongest(at) > SHOWN)
    .sort((a, b) => strongest(b) - strongest(a));
  const terms = termsOf(dials, known, settings, centre, false);
  // A tolerance may go by the scores' size and spread, which far blocks would overstate.
  const gaps = gapsOn(known);
  const nearness = quantile(gaps, 0.25);
  const near = blocks.filter((_, at) => (gaps[at] ?? 0) <= nearness);
  const forecasts = goals.map((goal, index) => ({
    goal,
    surface: surfaceOf(goal, terms, known),
    tolerance: allowedGap(goal, near),
    movers: known.filter((at) => (evidence[index]?.[at] ?? 0) > SHOWN),
  }));
  return {
    dials,
    /** The patch around which it is most right. */
    centre,
    /** The places of the dials that are shown to matter. No other is ever changed. */
    known,
    forecasts,
  };
}

/**
 * Gives how far a patch is from the goal, in tolerances. Styles that all score nothing, or
 * always win, would be even too. So a gap counts for more where the patch has left the scores less room to differ than they have today.
 */
export function missOf({ goal, surface, tolerance }: Forecast, dials: Dial[]): (setting: Setting) => number {
  const roomAt = (means: number[]): number => surface.slopeAt(sum(means) / means.length) || 1;
  const today = roomAt(surface.at(settingOf(dials, {})));
  return (setting) => {
    const means = surface.at(setting);
    if (goal.target !== undefined) return Math.abs(sum(means) - goal.target) / (tolerance || 1);
    const squeeze = Math.max(1, today / roomAt(means));
    return (squeeze * (Math.max(...means) - Math.min(...means))) / (tolerance || 1);
  };
}

/** Against a goal that is at the edge of its tolerance, which costs 1: any patch, each knob, a move over a whole range, and a digit. */
const COST = { patch: 0.15, knob: 0.12, move: 0.15, digit: 0.02 };
const STEPS = 2000;

/** It grows slowly beyond the tolerance, so that a goal which is out of reach does not pull the others off theirs. */
const lossOf = (miss: number): number => (miss < 1 ? miss ** 2 : 4 * Math.sqrt(miss) - 3);

/**
 * By simulated annealing, since steps and a cost for each knob leave no slope to follow. `usable` has the notches that each dial may
 * take. `caution` is the cost of a move over a whole range from the centre, where the model is less sure.
 */
export function bestPatch(
  { dials, centre, known, forecasts }: Model,
  usable: Notch[][],
  caution: number,
  random: Random,
): Setting {
  const misses = forecasts.map((forecast) => missOf(forecast, dials));
  const costOf = (setting: Setting): number => {
    let [changes, moves] = [0, 0];
    for (const at of known) {
      const [notch, usual] = [setting[at], dials[at]?.usual];
      if (notch !== usual)
        changes += COST.knob + COST.move * distance(notch, usual) + COST.digit * (notch?.digits ?? 0);
      moves += distance(notch, centre[at]) ** 2;
    }
    return (
      sum(misses.map((miss) => lossOf(miss(setting)))) + (changes && changes + COST.patch) + caution * moves
    );
  };
  const start = dials.map(
    ({ usual }, at) => (known.includes(at) && usable[at]?.find((notch) => notch === centre[at])) || usual,
  );
  let current = { setting: start, cost: costOf(start) };
  let best = current;
  for (let step = 0; step < STEPS && known.length > 0; step++) {
    // Each quarter starts again from the best so far, and cools.
    const heat = 2 * 0.003 ** (((4 * step) / STEPS) % 1);
    const setting = [...((4 * step) % STEPS === 0 ? best : current).setting];
    for (const at of random.sample(known, 1 + random.below(3))) {
      const [dial, notch] = [dials[at], setting[at]];
      if (dial && notch)
        setting[at] = random.chance(0.1)
          ? dial.usual
          : notchNear(dial, usable[at] ?? [], notch, 0.5 * 0.02 ** random.uniform(), random);
    }
    const cost = costOf(setting);
    if (cost < current.cost - heat * Math.log(random.uniform()) || (4 * step) % STEPS === 0)
      current = { setting, cost };
    if (cost < best.cost) best = { setting, cost };
  }
  return best.setting;
}
