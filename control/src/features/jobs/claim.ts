/**
 * A claim is two trips, however many jobs it asks for.
 *
 * The first reads the planner's state, the jobs that have finished since it was stored, and the archive. The
 * planner then learns and plans in memory. The second trip is one transaction. It stores the new state, unless
 * another claim did so first; queues contests and audits only if it did, since they depend on what is running; tops
 * the queue up with children, which depend on nothing; and leases from the front of the queue. So no claim
 * waits or retries, no two share a job, and many at once do not pile onto one candidate.
 *
 * Sent twice, that transaction would queue the same children twice. So when D1 loses its answer, the claim looks in
 * the ledger: it answers with the jobs that its event leased, or starts over if there is no such event.
 */

import { checkBuild } from "../../../model/admission.ts";
import { cellsOf, hasCell, isPlacedByGenome } from "../../../model/cell.ts";
import { isCovered } from "../../../model/exclusion.ts";
import { convertGenome, identify } from "../../../model/genes/genome.ts";
import { measuresOf } from "../../../model/measures.ts";
import { checkPlaysVersus } from "../../../model/versus.ts";
import { type ClaimAnswer, type ClaimRequest, SEED_RANGE } from "../../../protocol/jobs.ts";
import { withOwnSeeds } from "../../../search/children.ts";
import { EMITTERS } from "../../../search/emitters/index.ts";
import type { Outcome, PlannerView } from "../../../search/jobs.ts";
import { plan } from "../../../search/planner.ts";
import { newPlanner, type PlannerState, parsePlanner, type StartingElite } from "../../../search/state.ts";
import {
  type ArchiveContext,
  loadContext,
  type Plan,
  scopeOf,
  transact,
} from "../../store/archive-context.ts";
import { isTransient } from "../../store/d1-errors.ts";
import type { Invocation } from "../../store/invocation.ts";
import { genomeOf } from "../../store/layouts.ts";
import { splitMeasures } from "../../store/sample-sql.ts";
import { planCellCandidates } from "../archive/candidates.ts";
import { planContenders } from "../archive/elites.ts";
import { planAuditReading } from "./audit-claim.ts";
import * as sql from "./claim-sql.ts";
import {
  answerOf,
  type Claim,
  jobsText,
  newGenomesText,
  paramsOf,
  planWithSpare,
  type Reading,
} from "./planning.ts";
import { adoptingNone, checkTickLimit, planAdoption } from "./tick-limit.ts";

/** `claim_id` must be unique. Unless the spec has a `search_seed`, it seeds the planner. */
export async function claimJobs(
  invocation: Invocation,
  archive: string,
  request: ClaimRequest,
  claim_id: string,
): Promise<ClaimAnswer> {
  const claim = { invocation, request, claim_id };
  for (let lostAnswers = 0; ; ) {
    const read = await transact(invocation, archive, (context) => planFirstTrip(context, claim));
    if (!read) {
      await loadContext(invocation, archive);
      continue;
    }
    const { afterSeq, planLeasing } = read;
    if (!planLeasing) return answerOf(read.context, []);
    const answer = await transact<ClaimAnswer | undefined>(invocation, archive, (context) =>
      context.stamp === read.context.stamp ? planLeasing() : START_OVER,
    ).catch((error: Error) => {
      const mayPass = error.cause instanceof Error && isTransient(error.cause);
      if (!mayPass || ++lostAnswers > MAX_LOST_ANSWERS) throw error;
      return transact(invocation, archive, (context) => planRecovery(context, afterSeq, claim_id));
    });
    if (answer) return answer;
  }
}

const MAX_LOST_ANSWERS = 3;

/** It gives nothing if the trip went to setting the epoch's tick limit. */
function planFirstTrip(
  context: ArchiveContext,
  claim: Claim,
): Plan<(Reading & { context: ArchiveContext }) | undefined> {
  const { invocation, request } = claim;
  const { max_ticks, only } = request;
  checkBuild(context, request);
  checkPlaysVersus(context.spec, request.versus);
  if (max_ticks && context.maxTicks === null) return planAdoption(invocation, context, max_ticks);
  checkTickLimit(context, max_ticks);
  const { statements, finish } =
    only === "limit" ? NO_JOBS : (only === "audit" ? planAuditReading : planReading)(context, claim);
  return adoptingNone(context, { statements, finish: (...read) => ({ ...finish(...read), context }) });
}

const NO_JOBS: Plan<Reading> = { statements: [], finish: () => ({ afterSeq: 0 }) };

function planRecovery(
  context: ArchiveContext,
  after_seq: number,
  claim_id: string,
): Plan<ClaimAnswer | undefined> {
  const leased = sql.selectLeasedBy({ ...scopeOf(context), claim_id, after_seq });
  return {
    statements: [leased],
    finish: (rows) => (rows(leased).length > 0 ? answerOf(context, rows(leased)) : undefined),
  };
}

/** For when the epoch, the seeds or the accepted builds changed between the two trips. */
const START_OVER = { statements: [], finish: () => undefined };

/** A child is silent if a duplicate completed its job. It has no result, but it did not fail either. */
type Ended = Outcome & { number: number; isSilent: boolean };

interface PlannerInput {
  stored?: { version: number; state: string };
  view: PlannerView;
  startingElites: StartingElite[];
  ended: Ended[];
  /** Only a search with a seed reads it. */
  turns?: sql.TurnRow;
}

/** Up to here, reading every cell's candidate is as cheap as finding the cells that have changed. */
const FEW_CELLS = 32;

function planReading(context: ArchiveContext, claim: Claim): Plan<Reading> {
  const { spec } = context;
  const scope = { ...scopeOf(context), now: claim.invocation.now, by_genome: isPlacedByGenome(spec) };
  const onlyNews = cellsOf(spec).length > FEW_CELLS;
  const [elites, candidates] = [planContenders(context), planCellCandidates(context, onlyNews)];
  const [planner, running, ended] = [
    sql.selectPlanner(scope),
    sql.selectRunningJobs(scope),
    sql.selectEnded(scope),
  ];
  const starting = sql.selectStartingElites(scope);
  const isSeeded = spec.rules.search_seed !== undefined;
  const turns = isSeeded ? [sql.selectTurn({ ...scope, is_seeded: true })] : [];
  return {
    statements: [
      ...[...elites.statements, ...candidates.statements],
      ...[planner, running, ended, starting, ...turns],
    ],
    finish(rows, latest) {
      // Calibration runs at times of its own, so a search that must be repeatable sees nothing of it.
      const calibrated = isSeeded ? { cvPrior: spec.rules.n1_cv_prior } : latest;
      const input: PlannerInput = {
        stored: rows(planner)[0],
        turns: turns.flatMap(rows)[0],
        ended: rows(ended).map((row) => outcomeOf(context, row)),
        startingElites: rows(starting)
          .filter(({ cell }) => hasCell(spec, cell))
          .map(({ cell, epoch, genome: text }) => {
            const { genome, hash } = identify(convertGenome(spec, genomeOf(text)));
            return { cell, genome, seedGenomeHash: epoch < context.epoch ? hash : undefined };
          }),
        view: {
          ...elites.finish(rows, calibrated),
          ...candidates.finish(rows, calibrated),
          onlyNews,
          running: rows(running),
        },
      };
      return { afterSeq: input.stored?.version ?? 0, planLeasing: () => planLeasing(context, claim, input) };
    },
  };
}

/** Playing an excluded genome again would count for nothing either, so the planner takes its job for one that failed. */
const AS_FAILED = { state: "retired", played: null, placed: null, survival_s: null, excluded: null };

function outcomeOf({ spec, exclusions }: ArchiveContext, stored: sql.EndedRow): Ended {
  const ended = isCovered(exclusions, { genome_hash: stored.genome_hash })
    ? { ...stored, ...AS_FAILED }
    : stored;
  const [row, readings] = splitMeasures(spec, ended);
  const measures = spec.measures && measuresOf(spec).map(({ name }) => readings[name] ?? 0);
  return {
    ...row,
    genome: genomeOf(row.genome),
    measures,
    excluded: row.excluded === 1,
    isSilent: row.job === "mutate" && row.state === "done" && row.played === null,
  };
}

function planLeasing(context: ArchiveContext, claim: Claim, input: PlannerInput): Plan<ClaimAnswer> {
  const { spec, epoch } = context;
  const { request, claim_id } = claim;
  const { stored, view, ended, startingElites, turns } = input;
  const restore = (): PlannerState =>
    stored ? parsePlanner(spec, stored.state) : newPlanner(spec, startingElites);
  const order = {
    ...{ spec, view, emitters: EMITTERS, starts: startingElites },
    outcomes: ended.filter(({ isSilent }) => !isSilent),
    count: request.count,
    isRace: request.only === "race",
  };
  const position = turns ? [turns.turn, restore().runs] : [];
  const { planned, spare } = planWithSpare(spec, claim_id, position, (random) => {
    const planner = restore();
    const jobs = plan(planner, order, random);
    return {
      ...jobs,
      planner,
      pinSeed: random.below(SEED_RANGE),
      unshared: withOwnSeeds(jobs.children, random),
    };
  });
  const { planner, dependent, children, pinSeed } = planned;

  const params = paramsOf(context, claim);
  const learned = ended.map(({ number }) => number);
  const leased = sql.selectLeased(params);
  const cells = JSON.stringify(cellsOf(spec));
  return {
    repeatable: false,
    statements: [
      sql.storePlanner({ ...params, version: stored?.version ?? 0, state: JSON.stringify(planner) }),
      sql.deleteLearned({ ...params, numbers: JSON.stringify(learned) }),
      ...(request.pins ? [sql.insertPinned({ ...params, cells, seed: pinSeed })] : []),
      sql.insertDependent({ ...params, jobs: jobsText(spec, dependent, 1) }),
      sql.insertChildren({
        ...params,
        jobs: jobsText(spec, children, 1 + dependent.length),
        spare: jobsText(spec, (spare ?? planned).unshared, 1 + dependent.length),
      }),
      ...[dependent, children, ...(spare ? [spare.children] : [])].map((jobs) =>
        sql.storeNewGenomes({ ...params, genomes: newGenomesText(context, jobs) }),
      ),
      sql.lease(params),
      leased,
      sql.appendClaim({
        ...params,
        data: JSON.stringify({ ...request, claim_id, epoch, learned, turn: turns?.turn }),
      }),
    ],
    finish: (rows) => answerOf(context, rows(leased)),
  };
}
