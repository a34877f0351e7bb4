/**
 * A child is played once, so it never has the samples to hold a cell. Cells change hands through contests: a member
 * that may be better than the elite is played again, and so is an elite whose score may be luck. The promotion rule alone
 * decides. The planner only chooses who gets the runs, where they are likely to gain most.
 */

import { toPoint } from "../model/genes/gene-space.ts";
import { newTrend } from "../model/math/trend.ts";
import { tally } from "../model/math/vector.ts";
import { firstSeatOf, seedInTurn } from "../model/versus.ts";
import { SEED_RANGE } from "../protocol/jobs.ts";
import { type PlannerCell, priorityOf, type Round } from "./cells.ts";
import { childAt, defaultChild } from "./children.ts";
import { NOMINEE } from "./emitters/emitter.ts";
import { type Child, type PlannedJob, purposeOf } from "./jobs.ts";
import { isOwed, type Member, newMember } from "./members.ts";
import { type Request, requestsOf } from "./requests.ts";

/**
 * An emitter needs time to improve its guess, so a cell waits between nominees for `share` of all runs so far, and at most `longest`
 * runs for each cell. After a nominee has lost, the wait is only `afterLoss` of that, since a new one is cheaper than replaying the loser.
 */
const PAUSE = { share: 0.22, inRace: 0.05, longest: 400, afterLoss: 0.2 };

const TITLES: Record<string, string> = { seed: "a starting bot", default: "the default bot" };

/** Plans at most `limit` jobs. */
export function planContests(round: Round, limit: number): PlannedJob[] {
  const { spec, planner, view, cells, isRace, random } = round;
  const { min_samples } = spec.rules;
  const jobs: PlannedJob[] = [];
  const running = tally(
    view.running.filter(({ job }) => job !== "audit").map((job) => job.genome_hash + job.cell),
  );
  let room = limit;
  /** A genome that the archive may not have is stored with its first job, as `child`. */
  const grant = ({ cell, member, runs }: Omit<Request, "gain">, child?: Child): void => {
    const key = member.genome_hash + cell.cell;
    const turn = (member.seat ?? firstSeatOf(member.genome_hash)) + member.samples;
    const seedAt = (inFlight: number): number => seedInTurn(spec, random.below(SEED_RANGE), turn + inFlight);
    for (
      let inFlight = running.get(key) ?? 0;
      jobs.length < room && inFlight < runs;
      running.set(key, ++inFlight)
    )
      jobs.push({ ...describe(cell, member, inFlight), seed: seedAt(inFlight), child });
  };

  for (const cell of cells) {
    for (const member of cell.state.members.filter((member) => isOwed(spec, member)))
      grant(
        { cell, member, runs: min_samples - member.samples },
        member.source === "default" ? defaultChild(spec) : undefined,
      );
  }
  const owed = jobs.length;
  if (!isRace) room = Math.min(limit, owed + Math.floor(planner.credit.contests));

  const shuffled = jobs.length < room ? random.sample(cells, Infinity) : [];
  const requests = shuffled.flatMap((cell) => requestsOf(round, cell)).sort((a, b) => b.gain - a.gain);
  for (const request of requests.filter(({ isUrgent }) => isUrgent)) grant(request);
  for (const cell of shuffled) {
    const entry = jobs.length < room ? nominate(round, cell) : undefined;
    if (entry) grant({ cell, member: entry.member, runs: cell.noise > 0 ? min_samples : 1 }, entry.child);
  }
  for (const request of requests) grant(request);

  // Credit that no contest needs goes to children. No more than one round of entries is saved up.
  const left = planner.credit.contests - (isRace ? 0 : jobs.length - owed);
  planner.credit.contests = Math.min(left, Math.max(limit, cells.length * min_samples));
  return jobs;
}

/** Enters an emitter's best guess for the cell, if one is due. */
function nominate(round: Round, cell: PlannerCell): { member: Member; child: Child } | undefined {
  const { spec, planner, cells, shares, isRace, random } = round;
  const [{ runs }, { members, nominees }] = [planner, cell.state];
  const pause =
    Math.min((isRace ? PAUSE.inRace : PAUSE.share) * runs, PAUSE.longest * cells.length) / priorityOf(cell);
  for (const { emitter, share } of shares) {
    const purpose = purposeOf(emitter.name, NOMINEE);
    const line = nominees[purpose] ?? { since: 0, runs: newTrend() };
    const newest = members.find(({ source, since }) => source === purpose && since === line.since);
    const hasLost =
      newest?.genome_hash !== cell.elite?.genome_hash &&
      (newest?.samples ?? Infinity) >= spec.rules.min_samples;
    const waited = (isRace ? planner.bredAt : runs) - line.since;
    if (line.since > 0 && waited <= ((hasLost ? PAUSE.afterLoss : 1) * pause) / Math.sqrt(share)) continue;
    const point = emitter.recommend?.(planner.emitters[emitter.name], round, cell);
    if (!point) continue;
    nominees[purpose] = { ...line, since: runs };
    const child = childAt(cell, { point, parent: cell.leader }, "nominee", random);
    const known = members.find(({ genome_hash }) => genome_hash === child.hash);
    if (known) {
      if (known.source === purpose) known.since = runs;
      continue;
    }
    const { hash: genome_hash, generation, genome } = child;
    const member = newMember({ genome_hash, generation }, toPoint(spec, genome), purpose, runs);
    members.push(member);
    return { member, child };
  }
  return undefined;
}

function describe(
  { spec, cell, elite }: PlannerCell,
  { genome_hash, source: purpose, samples }: Member,
  inFlight: number,
): Omit<PlannedJob, "seed"> {
  if (genome_hash === elite?.genome_hash)
    return { job: "elite", purpose, cell, genome_hash, label: `Replaying ${elite.name}` };
  const [run, { min_samples }] = [samples + inFlight + 1, spec.rules];
  const label = `Testing ${TITLES[purpose] ?? "a challenger"}, run ${run}${run > min_samples ? "" : ` of ${min_samples}`}`;
  return { job: "candidate", purpose, cell, genome_hash, label };
}
