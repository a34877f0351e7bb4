/**
 * Leases a question's trials to a learner with the right build.
 *
 * Runs on one seed are compared with each other, so they go to machines of one kind, which is their `finder`. The kind that first takes
 * a run on a seed keeps that seed, for as long as it has a learner for the build in question. A kind that lacks one of the builds
 * starts no seed while another kind has them all.
 */
import { identify } from "../../../model/genes/genome.ts";
import { checkPlaysVersus } from "../../../model/versus.ts";
import {
  type AnyClaimAnswer,
  type ClaimRequest,
  MAX_EXPIRIES,
  type QuestionJob,
} from "../../../protocol/jobs.ts";
import { type Learner, type Trial, trialPrefix } from "../../../protocol/questions.ts";
import { type ArchiveContext, scopeOf } from "../../store/archive-context.ts";
import type { Invocation } from "../../store/invocation.ts";
import { query } from "../../store/query.ts";
import { readTogether } from "../../store/reading.ts";
import { IS_CURRENT } from "../../store/stamp.ts";
import {
  HAS_UNTRIED,
  hasFailed,
  isExcluded,
  learnersFor,
  noteLearner,
  RUNNING,
  selectLearners,
} from "./learners.ts";
import { endTrials } from "./outcomes.ts";

/** One trip if no question waits for the build, and else two. Questions take turns at random, so a long one holds up no other. */
export async function claimTrials(
  invocation: Invocation,
  name: string,
  request: ClaimRequest,
): Promise<AnyClaimAnswer> {
  const { now } = invocation;
  const { worker, build = "", finder, count } = request;
  const asked = { now, worker, build, finder, count, lease_ms: request.lease_s * 1000 };
  const mayPlay = (context: ArchiveContext): boolean =>
    build !== "" && !isExcluded(context, invocation, worker);
  const { rows, context, waiting, present } = await readTogether(invocation, name, (context) => {
    checkPlaysVersus(context.spec, request.versus);
    const params = { ...scopeOf(context), ...asked };
    return {
      noting: mayPlay(context) ? [noteLearner(params)] : [],
      waiting: selectWaiting(params),
      present: selectLearners(params),
    };
  });
  const answer = { ok: true as const, epoch: context.epoch, max_ticks: context.maxTicks || undefined };

  for (const { question, builds: list } of mayPlay(context) ? rows(waiting) : []) {
    const builds: string[] = JSON.parse(list);
    const params = {
      ...asked,
      ...companyOf(asked, builds, learnersFor(builds, rows(present), context.exclusions)),
      question,
      prefix: trialPrefix(question, builds.indexOf(build)),
    };
    const leasing = await readTogether(invocation, name, (context) => ({
      blocks: finder ? [keepSeeds({ ...scopeOf(context), ...params })] : [],
      leased: lease({ ...scopeOf(context), ...params }),
    }));
    const leased = leasing.rows(leasing.leased).sort((a, b) => (a.job_id < b.job_id ? -1 : 1));
    const spent = leased.filter(({ expiries }) => expiries >= MAX_EXPIRIES);
    const error = `No answer came in ${MAX_EXPIRIES} leases, so it probably kills whoever plays it.`;
    await endTrials(
      invocation,
      name,
      spent.map(({ job_id }) => ({ job_id, answer: { error } })),
    );
    const jobs = leased.filter((row) => !spent.includes(row)).map((row) => jobOf(question, row));
    if (jobs.length > 0) return { ...answer, jobs };
  }
  return { ...answer, jobs: [] };
}

function companyOf(own: Pick<ClaimRequest, "build" | "finder">, builds: string[], learners: Learner[]) {
  const hasAll = (kind: string | null): boolean =>
    builds.every((wanted) => learners.some(({ build, finder }) => build === wanted && finder === kind));
  const peers = learners.filter(({ build }) => build === own.build);
  const otherKinds = peers.flatMap(({ finder }) =>
    own.finder && finder && finder !== own.finder ? finder : [],
  );
  return {
    other_kinds: JSON.stringify([...new Set(otherKinds)]),
    may_start: !own.finder || hasAll(own.finder) || !learners.some(({ finder }) => finder && hasAll(finder)),
  };
}

function jobOf(question: number, { trial: text, lease_until_ms }: LeasedRow): QuestionJob {
  const trial: Trial = JSON.parse(text);
  const lineage = { genome_hash: identify(trial.genome).hash, parent_id: null, generation: 0 };
  return { ...trial, ...lineage, job: "question", label: `Playing for question ${question}`, lease_until_ms };
}

const selectWaiting = query("archive now build")<{ question: number; builds: string }>(`
  SELECT id AS question, builds FROM ${RUNNING}
    AND attended_until_ms > @now AND @build IN (SELECT value FROM json_each(builds)) ORDER BY random()`);

/** A trial that has failed goes to a worker of any kind that has yet to try it, if there is one. */
const FIRST_WAITING = `
  FROM trials t WHERE archive_id = @archive AND job_id > @prefix AND job_id < @prefix || '~' AND ${IS_CURRENT}
    AND lease_until_ms <= @now AND iif(failures > 0, NOT (${hasFailed("@worker")} AND ${HAS_UNTRIED}), coalesce((
      SELECT finder NOT IN (SELECT value FROM json_each(@other_kinds)) FROM blocks
      WHERE archive_id = @archive AND question_id = @question AND seed = t.seed), @may_start))
  ORDER BY job_id LIMIT @count`;

const LEASING = "archive stamp now question prefix worker build finder? count lease_ms other_kinds may_start";

const keepSeeds = query(LEASING)(`
  INSERT OR IGNORE INTO blocks (archive_id, question_id, seed, finder) SELECT @archive, @question, seed, @finder ${FIRST_WAITING}`);

type LeasedRow = { job_id: string; trial: string; lease_until_ms: number; expiries: number };

const lease = query(LEASING)<LeasedRow>(`
  UPDATE trials SET worker = @worker, build = @build, finder = @finder,
    lease_ms = @lease_ms, lease_until_ms = @now + @lease_ms, expiries = expiries + (lease_until_ms > 0)
  WHERE archive_id = @archive AND job_id IN (SELECT job_id ${FIRST_WAITING})
  RETURNING job_id, trial, lease_until_ms, expiries`);
