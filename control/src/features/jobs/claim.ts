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
import { seededRandom } from "../../../model/math/random.ts";
import { measuresOf } from "../../../model/measures.ts";
import { keyIdOf } from "../../../protocol/actor.ts";
import { type ClaimAnswer, type ClaimRequest, SEED_RANGE } from "../../../protocol/jobs.ts";
import type { Spec } from "../../../protocol/spec.ts";
import type { Outcome, PlannedJob, PlannerView } from "../../../search/jobs.ts";
import { plan } from "../../../search/planner.ts";
import { newPlanner, parsePlanner, plannerText, type StartingElite } from "../../../search/state.ts";
import { type ArchiveContext, type Plan, scopeOf, transact } from "../../store/archive-context.ts";
import { isTransient } from "../../store/d1-errors.ts";
import { only } from "../../store/database.ts";
import { parseGenome } from "../../store/genome-sql.ts";
import type { Invocation } from "../../store/invocation.ts";
import { splitMeasures } from "../../store/sample-sql.ts";
import { planCellCandidates } from "../archive/candidates.ts";
import { planElites } from "../archive/elites.ts";
import { coefficientsOf, selectChampion } from "../calibration/judge-sql.ts";
import * as sql from "./claim-sql.ts";

/** `claimId` must be unique. It seeds the planner, so the same id in the same state plans the same jobs. */
export async function claimJobs(
  invocation: Invocation,
  archive: string,
  request: ClaimRequest,
  claimId: string,
): Promise<ClaimAnswer> {
  for (let lostAnswers = 0; ; ) {
    const reading = await transact(invocation, archive, (context) =>
      planReading(invocation, context, request),
    );
    const answer = await transact<ClaimAnswer | undefined>(invocation, archive, (context) =>
      context.stamp === reading.stamp
        ? planLeasing(invocation, context, request, reading, claimId)
        : START_OVER,
    ).catch((error: Error) => {
      const mayPass = error.cause instanceof Error && isTransient(error.cause);
      if (!mayPass || ++lostAnswers > MAX_LOST_ANSWERS) throw error;
      return transact(invocation, archive, (context) => planRecovery(context, reading, claimId));
    });
    if (answer) return answer;
  }
}

const MAX_LOST_ANSWERS = 3;

function planRecovery(
  context: ArchiveContext,
  { stored }: Reading,
  claim_id: string,
): Plan<ClaimAnswer | undefined> {
  const leased = sql.selectLeasedBy({ ...scopeOf(context), claim_id, version: stored?.version ?? 0 });
  return {
    statements: [leased],
    finish: (rows) =>
      rows(leased).length > 0
        ? { ok: true, epoch: context.epoch, jobs: rows(leased).map(parseGenome) }
        : undefined,
  };
}

/** For when the epoch, the seeds or the accepted builds changed between the two trips. */
const START_OVER = { statements: [], finish: () => undefined };

interface Reading {
  stamp: string;
  stored?: { version: number; state: string };
  view: PlannerView;
  startingElites: StartingElite[];
  ended: (Outcome & { number: number })[];
}

function planReading({ now }: Invocation, context: ArchiveContext, request: ClaimRequest): Plan<Reading> {
  checkBuild(context, request);
  const scope = { ...scopeOf(context), now, by_genome: isPlacedByGenome(context.spec) };
  const [elites, candidates] = [planElites(context), planCellCandidates(context)];
  const [planner, running, ended] = [
    sql.selectPlanner(scope),
    sql.selectRunningJobs(scope),
    sql.selectEnded(scope),
  ];
  const [champion, starting] = [selectChampion(scope), sql.selectStartingElites(scope)];
  return {
    statements: [...elites.statements, ...candidates.statements, planner, running, ended, champion, starting],
    finish: (rows, calibrated) => ({
      stamp: context.stamp,
      stored: rows(planner)[0],
      ended: rows(ended).map((row) => outcomeOf(context.spec, row)),
      startingElites: rows(starting)
        .filter(({ cell }) => hasCell(context.spec, cell))
        .map(({ cell, epoch, genome: text }) => {
          const { genome, hash } = identify(convertGenome(context.spec, JSON.parse(text)));
          return { cell, genome, seedGenomeHash: epoch < context.epoch ? hash : undefined };
        }),
      view: {
        ...elites.finish(rows, calibrated),
        ...candidates.finish(rows, calibrated),
        running: rows(running),
        judge: coefficientsOf(context.spec, only(rows(champion))),
      },
    }),
  };
}

function outcomeOf(spec: Spec, ended: sql.EndedRow): Outcome & { number: number } {
  const [row, readings] = splitMeasures(spec, ended);
  const measures = spec.measures && measuresOf(spec).map(({ name }) => readings[name] ?? 0);
  return { ...row, measures, excluded: row.excluded === 1 };
}

function planLeasing(
  { now, actor }: Invocation,
  context: ArchiveContext,
  request: ClaimRequest,
  { stored, view, ended, startingElites }: Reading,
  claim_id: string,
): Plan<ClaimAnswer> {
  const { spec, epoch } = context;
  const { worker, count, pins } = request;
  const random = seededRandom(claim_id);
  const planner = stored ? parsePlanner(spec, stored.state) : newPlanner(spec, startingElites);
  const { dependent, children } = plan(spec, planner, view, ended, count, random);

  const cells = cellsOf(spec);
  const listed = (jobs: PlannedJob[], first: number): string =>
    JSON.stringify(
      jobs.map(({ child, ...job }, index) => ({
        ...job,
        place: first + index,
        cell_index: cells.indexOf(job.cell),
      })),
    );
  const newGenomesOf = (jobs: PlannedJob[]): string => {
    const unique = new Map(jobs.flatMap(({ child }) => (child ? [[child.hash, child]] : [])));
    return JSON.stringify(
      [...unique.values()].map((child) => [child.hash, child.text, child.parent_id, child.generation]),
    );
  };

  const lease_ms = request.lease_s * 1000;
  const params: sql.ClaimParams = {
    ...scopeOf(context),
    now,
    actor,
    worker,
    count,
    pins,
    excluded: isCovered(context.exclusions, { ...request, key_id: keyIdOf(actor) }),
    lease_ms,
    version: stored?.version ?? 0,
  };
  const learned = ended.map(({ number }) => number);
  const leased = sql.selectLeased(params);
  return {
    repeatable: false,
    statements: [
      sql.storePlanner({ ...params, state: plannerText(planner) }),
      sql.deleteLearned({ ...params, numbers: JSON.stringify(learned) }),
      ...(pins
        ? [sql.insertPinned({ ...params, cells: JSON.stringify(cells), seed: random.below(SEED_RANGE) })]
        : []),
      sql.insertDependent({ ...params, jobs: listed(dependent, 1) }),
      sql.insertChildren({ ...params, jobs: listed(children, 1 + dependent.length) }),
      ...[dependent, children].map((jobs) => sql.storeNewGenomes({ ...params, genomes: newGenomesOf(jobs) })),
      sql.lease(params),
      leased,
      sql.appendClaim({ ...params, data: JSON.stringify({ ...request, claim_id, epoch, learned }) }),
    ],
    finish: (rows) => ({ ok: true, epoch, jobs: rows(leased).map(parseGenome) }),
  };
}
