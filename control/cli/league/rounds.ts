/** Plays a league's rounds on a live archive. A file holds where it stands, so that it can go on after a stop of any kind. */
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { readArchive, readProgress } from "../../client/archive-view.ts";
import { cellsOf } from "../../model/cell.ts";
import { EpochAnswer } from "../../protocol/epochs.ts";
import { SpecAnswer } from "../../protocol/spec.ts";
import { validate } from "../../protocol/validate.ts";
import * as psro from "../../questions/league/league.ts";
import { readJsonFile } from "../files/json-file.ts";
import { writeFile } from "../files/write-file.ts";
import { type LearnerOptions, learn } from "../learner/learner.ts";
import { progressLine, unpostedError } from "../learner/summary.ts";
import { playQuestion } from "../questions/play.ts";
import { Ending } from "../terminal/ending.ts";
import type { ProgressView } from "../terminal/progress.ts";

const Saved = z.object({
  league: psro.League,
  /** The epoch of the next or the open round, and how many runs it had before that round. */
  epoch: z.int(),
  runsBefore: z.int().optional(),
});
type Saved = z.infer<typeof Saved>;

interface Season extends Pick<LearnerOptions, "api" | "game" | "origin" | "ending" | "spool" | "waitMs"> {
  file: string;
  rounds: number;
  /** In each round. */
  runs: number;
  view: ProgressView;
  onRound(league: psro.League): void;
}

/** The last round keeps up to this share of its runs, and so many for each cell, to give the epoch that it starts some elites. */
const OPENING = { share: 0.1, eachCell: 40 };

/** It gives the league as far as it has come. A failure is left in `ending`. */
export async function playSeason(season: Season, terms: SpecAnswer): Promise<psro.League> {
  const { api, ending, file, rounds, runs, view } = season;
  const { spec } = terms;
  let state = resumed(file, terms) ?? { league: psro.newLeague(spec), epoch: terms.epoch };
  const save = (changes: Partial<Saved>): void => {
    state = { ...state, ...changes };
    writeFile(file, JSON.stringify(state));
  };
  const goesOn = (): boolean => !ending.windingDown.aborted;
  const opening = Math.floor(Math.min(OPENING.share * runs, OPENING.eachCell * cellsOf(spec).length));
  const forMatches = psro.runsForMatches(spec, runs);

  while (goesOn()) {
    await inEpoch(season, state);
    const round = state.league.rounds.length + (state.league.open?.steps ? 0 : 1);
    const played = (await readProgress(api)).points.at(-1)?.runs ?? 0;
    if (round > rounds) {
      await learnFor(season, opening - played, "Opening the next epoch");
      break;
    }
    const title = `Round ${round} of ${rounds}`;
    if (!state.league.open) {
      const { runsBefore = played } = state;
      save({ runsBefore });
      await learnFor(
        season,
        runsBefore + runs - forMatches - (round === rounds ? opening : 0) - played,
        `${title}, learning`,
      );
      if (!goesOn()) break;
      await inEpoch(season, state);
      const { elites } = await readArchive(api, state.epoch);
      if (elites.length === 0)
        throw new Error(`Epoch ${state.epoch} has no elite to add to the league. Give more --runs.`);
      save({ league: psro.withReplies(state.league, spec, state.epoch, elites) });
    }

    // Each step is saved as it ends.
    let [matches, told]: [psro.Match[], number] = [[], 0];
    const left = forMatches - (state.league.open?.runs ?? 0);
    await playQuestion(
      {
        ...{ mostRuns: left, plannedRuns: left, report: () => undefined },
        ask(outcomes) {
          if (matches.length > 0)
            save({ league: psro.withOutcomes(state.league, spec, matches, outcomes.slice(told)) });
          [matches, told] = [psro.nextMatches(state.league, spec, forMatches), outcomes.length];
          return psro.trialsOf(state.league, matches);
        },
      },
      {
        ...{
          spec,
          ending,
          builds: [["evaluator", season.game]],
          max_ticks: (await inEpoch(season, state)).max_ticks,
        },
        view: { ...view, update: (text, share) => view.update(`${title}, matches: ${text}`, share) },
      },
    );
    if (!goesOn()) break;
    save({ league: psro.closed(state.league, spec), epoch: state.epoch + 1, runsBefore: undefined });
    season.onRound(state.league);
  }
  return state.league;
}

/** The saved league, unless an epoch that it did not start has begun since. That may be of another build, where its table would not hold. */
function resumed(file: string, { epoch, spec }: SpecAnswer): Saved | undefined {
  const saved = existsSync(file)
    ? readJsonFile(file, (value) => validate(Saved, value, "the file"))
    : undefined;
  if (!saved || saved.epoch === epoch + 1) return saved;
  const isItsOwn =
    saved.league.rounds.every((round) => round.epoch === epoch) ||
    isDeepStrictEqual(spec.versus?.opponents, psro.currentMix(saved.league));
  return saved.epoch === epoch && isItsOwn ? saved : undefined;
}

/** The terms of the league's epoch. It starts that epoch if it is due, with the builds and the tick limit of the last. */
async function inEpoch({ api, view }: Season, { league, epoch }: Saved): Promise<SpecAnswer> {
  const terms = await api.get("/personas/spec", SpecAnswer);
  if (terms.epoch === epoch) return terms;
  if (terms.epoch > epoch)
    throw new Error(
      `Something else has started epoch ${terms.epoch}, so this league ends here. Run it again to begin a new one.`,
    );
  const { builds, patch_ids, max_ticks } = terms;
  const spec = { versus: { opponents: psro.currentMix(league) }, rules: { max_ticks } };
  const request = {
    note: `The league's mix after round ${league.rounds.length}`,
    spec,
    builds,
    patch_ids,
    expect_epoch: epoch - 1,
  };
  const { warnings = [] } = await api.post("/personas/epoch", request, EpochAnswer);
  warnings.forEach(view.notice);
  return api.get("/personas/spec", SpecAnswer);
}

async function learnFor(season: Season, runs: number, title: string): Promise<void> {
  if (runs <= 0) return;
  const { view } = season;
  const ending = new Ending(season.ending);
  const summary = await learn({
    ...{ ...season, ending, runs, closing: {}, notice: view.notice },
    onProgress: (progress) => view.update(`${title}: ${progressLine(progress)}`, progress.runs / runs),
  });
  const error = ending.error ?? unpostedError(summary);
  if (error) season.ending.fail(error);
}
